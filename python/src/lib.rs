//! `tournoi._native`: the library's operations and games, with Python's types going in and out.
//! The conveniences, the documentation and the type stubs are in `tournoi/`.

mod agent;
mod arguments;
mod batch;
mod config;
mod error;
mod game;
mod history;
mod interrupt;
mod log;
mod observer;
mod operations;
mod rules;
mod state;
mod stored;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        config::Config,
        game::Game,
        observer::ProgressObserver,
        operations::{generate, grade, main, rate, run, solve, train, tune},
        rules::{Chance, last_imagined_moves},
        state::State,
        stored::StoredRun,
        view::{SeatedAgent, View},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Locks a mutex even if it is poisoned. That is safe, since nothing here leaves its data half
/// changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
