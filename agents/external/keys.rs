//! The keys that every kind of bot has.

use super::limits::Limits;
use super::params::Params;

pub struct BotKeys<'a> {
    pub params: Params,
    pub limits: Limits,
    pub retire_after: Option<u32>,
    pub files: &'a [String],
    pub sandbox: Option<bool>,
    pub bundled_agents: Option<bool>,
}

/// Declares a spec that has the given keys, and then those of every bot. serde's `flatten` would
/// do that too, but could not name a misspelt key or its line.
macro_rules! bot_spec {
    (pub struct $name:ident { $($key:ident: $type:ty,)* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($key: $type,)*
            params: Option<$crate::agents::external::params::Params>,
            timeout_ms: u64,
            startup_ms: u64,
            clock_ms: Option<u64>,
            clock: $crate::agents::external::limits::Clock,
            memory_mb: Option<u64>,
            retire_after: Option<u32>,
            files: Vec<String>,
            // These two are not stored, so that a run resumes after they have changed.
            #[serde(skip_serializing)]
            sandbox: Option<bool>,
            #[serde(skip_serializing)]
            bundled_agents: Option<bool>,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($key: Default::default(),)*
                    params: None,
                    timeout_ms: 5000,
                    startup_ms: 5000,
                    clock_ms: None,
                    clock: $crate::agents::external::limits::Clock::Wall,
                    memory_mb: None,
                    retire_after: None,
                    files: Vec::new(),
                    sandbox: None,
                    bundled_agents: None,
                }
            }
        }

        impl $name {
            fn bot_keys(&self) -> $crate::agents::external::keys::BotKeys<'_> {
                use $crate::agents::external::{keys::BotKeys, limits::Limits};

                let Self { timeout_ms, startup_ms, clock_ms, clock, memory_mb, .. } = *self;
                BotKeys {
                    params: self.params.clone().unwrap_or_default(),
                    limits: Limits { timeout_ms, startup_ms, clock_ms, clock, memory_mb },
                    retire_after: self.retire_after,
                    files: &self.files,
                    sandbox: self.sandbox,
                    bundled_agents: self.bundled_agents,
                }
            }
        }
    };
}

pub(super) use bot_spec;
