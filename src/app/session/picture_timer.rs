//! When to take a save's picture: once its world has settled, then as the menu opens and as the player leaves.

use crate::app::game::Game;
use crate::ui::Mode;

#[derive(Default)]
pub struct PictureTimer {
    /// Whether, at the last update, the world had settled, the menu was open, and the player was quitting.
    before: [bool; 3],
}

impl PictureTimer {
    /// Call it on every update.
    pub fn is_due(&mut self, game: &Game) -> bool {
        let has_settled = game.live.status().settled_in.is_some();
        let now = [has_settled, game.panels.mode == Mode::Menu, game.requests.quit];
        let before = std::mem::replace(&mut self.before, now);
        let has_begun = now.into_iter().zip(before).any(|(is_so, was_so)| is_so && !was_so);
        // Half-built land, or the studio's false colours, would be worse than the picture that the save has.
        has_begun && has_settled && game.live.request().dye.is_none()
    }
}
