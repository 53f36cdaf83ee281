//! The screen and keyboard that a `human` agent is lent.

/// Where a person reads and types.
pub(crate) trait Console: Send + Sync {
    /// Shows some lines.
    fn say(&self, text: &str);

    /// Reads a line, without showing it if `hidden`. `None` is the end of input.
    fn ask(&self, prompt: &str, hidden: bool) -> Option<String>;

    /// Whether several players look at this screen.
    fn is_shared(&self) -> bool;

    /// Whether the game is only for fun, so that moves may be taken back.
    fn allows_undo(&self) -> bool;

    /// What the person at `seat` is called.
    fn name(&self, seat: usize) -> String;
}
