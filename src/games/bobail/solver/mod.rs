//! The value of every Bobail position, by retrograde analysis.

mod disk;
#[cfg(test)]
mod fit;
mod layout;
mod pass;
mod retrograde;
mod slides;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use disk::data_folder;
pub(crate) use retrograde::{Needs, Solver};
pub(crate) use table::Table;
pub(crate) use value::Value;
