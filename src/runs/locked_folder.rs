//! Locks a folder for a run, and checks that the run can continue from the games stored there.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::changes::changed_agents;
use super::folder_conflict::FolderConflict;
use super::games::renumber_points;
use super::replay_check::changed_play;
use super::stored_agents::keep_evaluations;
use super::{GamesReader, Manifest, Redo, StoredRun, redo_swap};
use crate::play::plan::Edition;
use crate::play::schedule::{Shard, Stage};
use crate::setup::problem::no_such_agent;
use crate::setup::tournament::Tournament;
use crate::util::error::{Error, ErrorKind};
use crate::util::files::Lock;
use crate::util::guard::TUNING;
use crate::util::observer::Observer;
use crate::util::text::{command_line, composed, count};

/// The description of a run that wants to use a folder.
pub(crate) struct FolderRequest<'a> {
    pub folder: &'a Path,
    pub tournament: &'a Tournament,
    pub manifest: Manifest,
    /// The agents whose stored games are to be set aside.
    pub redo: &'a [String],
    /// The words of the command that was given, without its `--out`.
    pub command: &'a [String],
}

pub(crate) struct LockedFolder {
    pub manifest: Manifest,
    /// The folder that receives the games: the run folder, or the draft folder of a redo.
    pub folder: PathBuf,
    /// Whether the folder also holds games of a larger run. If so, this run adds no games to it.
    pub holds_larger_run: bool,
    /// Whether the games are in another order than a fresh run's, and may be put in that one. A run
    /// of an earlier edition keeps its order until it is extended again.
    pub may_be_reordered: bool,
    pub redo: Option<Redo>,
    pub lock: Lock,
}

impl LockedFolder {
    pub fn new(request: FolderRequest, observer: &dyn Observer) -> Result<Self> {
        let FolderRequest { folder, tournament, manifest, redo, command } = request;
        let lock = Lock::acquire(folder)?;
        if folder.join(TUNING).exists() {
            let why = format!("{} holds a tuning; choose another folder", folder.display());
            return Err(Error::new(ErrorKind::Conflict, why).into());
        }
        let mut locked = Self {
            manifest,
            folder: folder.into(),
            holds_larger_run: false,
            may_be_reordered: false,
            redo: None,
            lock,
        };
        redo_swap::finish_swap(folder)?;
        let stored = Manifest::find(folder)?;
        locked.check_names(redo, stored.as_ref())?;
        let Some(stored) = stored else {
            locked.manifest.write(folder)?;
            return Ok(locked);
        };
        if tournament.seed_was_drawn {
            locked.manifest.plan.seed = stored.plan.seed;
        }
        let retrained = locked.manifest.adopt_rules(&stored);
        // The folder may know an agent by another name than the config gives it.
        let stored_name = |name: &String| {
            let place =
                |names: &[String]| names.iter().position(|own| composed(own) == composed(name));
            let names = &locked.manifest.plan.agents;
            if let Some(place) = place(&stored.plan.agents) {
                return stored.plan.agents[place].clone();
            }
            place(tournament.agents()).map_or(name, |place| &names[place]).clone()
        };
        let redo = &redo.iter().map(stored_name).collect::<Vec<_>>();
        let revised = keep_evaluations(&stored.plan, &mut locked.manifest.plan, redo);
        locked.resume_from(
            stored,
            tournament,
            redo,
            &FolderConflict { folder, command },
            observer,
        )?;
        for name in revised {
            observer.warn(&format!(
                "the play of `{name}` has changed since the first games were stored, because its method \
                 or the game's evaluation has; `{}` plays them again",
                command_line(["--redo", &name])
            ));
        }
        for name in retrained {
            observer.warn(&format!(
                "the model that `{name}` trains on the spot differs slightly from the one that the stored games were played with"
            ));
        }
        Ok(locked)
    }

    /// Begins to redo a finished run that has been extended, so that its games come in the order of
    /// a fresh run. Only those are played that the new order no longer makes walkovers.
    pub fn reorder(&mut self, observer: &dyn Observer) -> Result<()> {
        let stored = self.manifest.clone();
        self.manifest.earlier.clear();
        observer.note("Retirements depend on the order of the games, so these are put in that of a fresh run.");
        self.begin_redo(stored, &[], observer)
    }

    fn begin_redo(
        &mut self,
        stored: Manifest,
        names: &[String],
        observer: &dyn Observer,
    ) -> Result<()> {
        let redo = Redo::begin(&self.folder, stored, &self.manifest, names, observer)?;
        self.folder = redo.draft.clone();
        self.redo = Some(redo);
        Ok(())
    }

    /// Checks the names given to `--redo`. A name may belong to an agent that an earlier run of the
    /// same command has removed.
    fn check_names(&self, redo: &[String], stored: Option<&Manifest>) -> Result<(), Error> {
        let mut known = self.manifest.plan.agents.clone();
        known.extend(stored.iter().flat_map(|stored| stored.plan.agents.clone()));
        match redo.iter().find(|name| {
            known.iter().all(|known| composed(known) != composed(name))
                && !redo_swap::has_agent(&self.folder, name)
        }) {
            Some(name) => Err(Error::input(no_such_agent(name, &known)).during("--redo")),
            None => Ok(()),
        }
    }

    fn resume_from(
        &mut self,
        stored: Manifest,
        tournament: &Tournament,
        redo: &[String],
        conflict: &FolderConflict,
        observer: &dyn Observer,
    ) -> Result<()> {
        let wanted = &self.manifest;
        if stored.is_set_aside {
            return Err(conflict.because("its games have been set aside").into());
        }
        if stored.shard != wanted.shard {
            return Err(conflict
                .because(format!("it is shard {}, not {}", stored.shard, wanted.shard))
                .into());
        }
        let run = StoredRun::of(stored.clone(), &self.folder);
        if redo.is_empty() {
            let continued = match wanted.clone().extending(&stored) {
                Ok(manifest) => Some((manifest, 0)),
                Err(_) => resume_smaller_run(&self.folder, &stored, wanted)?,
            };
            if let Some((manifest, surplus)) = continued {
                let changes = changed_play(&run, tournament, |_| true, observer)?;
                if !changes.is_empty() {
                    return Err(conflict.of_agents(&changes).into());
                }
                return self.extend(&stored, manifest, surplus, observer);
            }
        }
        let mut changes =
            changed_agents(&stored.plan, &wanted.plan).map_err(|why| conflict.because(why))?;
        let seems_unchanged = |name: &String| !redo.contains(name) && !changes.contains_key(name);
        changes.extend(changed_play(&run, tournament, seems_unchanged, observer)?);
        changes.retain(|name, _| !redo.contains(name));
        if wanted.plan.is_open_ended
            && let Some(change) = changes.values().next()
        {
            return Err(conflict.because(change).into());
        }
        if !changes.is_empty() {
            return Err(conflict.of_agents(&changes).into());
        }
        self.manifest.plan.draw_tables(Some(&stored.plan));
        self.begin_redo(stored, redo, observer)
    }

    /// Continues the stored run with `manifest`. `surplus` is the number of stored games that
    /// belong only to a larger run.
    fn extend(
        &mut self,
        stored: &Manifest,
        manifest: Manifest,
        surplus: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.manifest = manifest;
        self.holds_larger_run = surplus > 0;
        if self.holds_larger_run {
            let games = count(surplus, "game");
            observer.note(&format!(
                "{} also keeps {games} of a larger, unfinished run.",
                self.folder.display()
            ));
            return Ok(());
        }
        let Manifest { earlier, plan, shard, .. } = &self.manifest;
        let is_extended = earlier.len() > stored.earlier.len()
            || !earlier.is_empty() && plan.edition >= Edition::Third;
        // All shards must keep one order, and each knows only its own forfeits.
        self.may_be_reordered = is_extended && *shard == Shard::WHOLE;
        let [before, after] =
            [stored, &self.manifest].map(|manifest| Stage::of(&manifest.plan).points);
        // No code reads a line's point, so it does no harm if the process is killed between these
        // two writes.
        if before.iter().zip(&after).any(|(before, after)| before != after) {
            renumber_points(&self.folder, &self.manifest)?;
        }
        self.manifest.write(&self.folder)
    }
}

/// Lets a smaller run continue although an extension of it was started and not finished. Returns
/// the manifest to continue with, and the number of stored games that belong only to the extension.
fn resume_smaller_run(
    folder: &Path,
    stored: &Manifest,
    wanted: &Manifest,
) -> Result<Option<(Manifest, u64)>> {
    if stored.earlier.is_empty() {
        return Ok(None);
    }
    let held = GamesReader::open(folder)?.count_lines()?;
    if held >= stored.games() {
        return Ok(None);
    }
    for smaller in std::iter::successors(stored.before_extension(), Manifest::before_extension) {
        let surplus = held.saturating_sub(smaller.games());
        let may_resume = surplus == 0 || Stage::of(&smaller.plan) == Stage::of(&wanted.plan);
        if may_resume && let Ok(manifest) = wanted.clone().extending(&smaller) {
            return Ok(Some((manifest, surplus)));
        }
    }
    Ok(None)
}
