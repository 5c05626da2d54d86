//! Which pieces a view needs, and the queue that builds them.

/// How much detail a view gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    Low,
    #[default]
    Medium,
    High,
}
