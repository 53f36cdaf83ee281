//! Only Linux has a sandbox, so elsewhere these types have no values.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

use super::{Needs, unavailable};
use crate::spec::Slot;
use crate::util::error::SpecError;

pub enum Sandbox {}
pub enum Confinement {}

impl Sandbox {
    pub fn new(_needs: &Needs, _slot: &Slot) -> Result<Self, SpecError> {
        Err(unavailable("that needs Linux, which WSL 2 or a virtual machine also gives"))
    }

    pub fn program<'a>(&'a self, _named: &'a str) -> &'a str {
        match *self {}
    }

    pub fn set_environment(&self, _bot: &mut Command) {}

    pub fn spawn(&self, _bot: &mut Command) -> io::Result<(Child, Confinement)> {
        match *self {}
    }

    pub fn shows(&self, _path: &Path) -> bool {
        match *self {}
    }
}

impl Confinement {
    pub fn memory_limit_passed(&self) -> Option<u64> {
        match *self {}
    }

    pub fn init_id(&self) -> i32 {
        match *self {}
    }
}
