//! The few variables that a bot in a sandbox gets.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths, var_os};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::super::SCRATCH_FOLDER;
use super::interpreters::Interpreters;

const KEPT: [&str; 14] = [
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "JAVA_HOME",
    "PYTHONHASHSEED",
    "PYTHONHOME",
    "PYTHONIOENCODING",
    "PYTHONUNBUFFERED",
    "PYTHONUTF8",
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_NUM_THREADS",
];

/// These list the folders in which interpreters look for packages.
const SEARCH_PATHS: [&str; 4] = ["PYTHONPATH", "CLASSPATH", "NODE_PATH", "LD_LIBRARY_PATH"];

pub struct Environment {
    variables: BTreeMap<&'static str, OsString>,
    /// The folders of the search paths, which the bot must be able to read.
    pub folders: Vec<PathBuf>,
}

impl Environment {
    /// Relative paths start from `config_folder`.
    pub fn new(interpreters: &Interpreters, config_folder: &Path) -> Self {
        let mut variables: BTreeMap<_, _> =
            KEPT.into_iter().filter_map(|name| Some((name, var_os(name)?))).collect();
        let mut folders = Vec::new();
        for name in SEARCH_PATHS {
            let Some(value) = var_os(name) else { continue };
            let listed: Vec<_> = split_paths(&value).map(|path| config_folder.join(path)).collect();
            variables.extend(join_paths(&listed).map(|value| (name, value)));
            folders.extend(listed);
        }
        variables.extend(["HOME", "TMPDIR"].map(|name| (name, SCRATCH_FOLDER.into())));
        variables.extend(join_paths(&interpreters.search_path).map(|folders| ("PATH", folders)));
        // Python would look for the user's packages in the new home.
        variables
            .extend(interpreters.user_base.clone().map(|base| ("PYTHONUSERBASE", base.into())));
        Self { variables, folders }
    }

    pub fn variables(&self) -> impl Iterator<Item = (&&str, &OsString)> {
        self.variables.iter()
    }
}
