//! Uploading a change of pieces over several frames, and showing it in one.

use super::fades::Fade;
use super::pieces::{Pieces, Resident};
use crate::mesh::PieceKey;
use crate::stream::Update;
use std::time::{Duration, Instant};

/// How long a frame spends on uploads while they keep up.
const ALLOWANCE: Duration = Duration::from_millis(2);

/// While uploads are behind, a frame's allowance grows by this share of the time that they have been: by 10 ms after a
/// second. So they catch up however fast updates come.
const CATCHING_UP: f32 = 0.01;

#[derive(Default)]
pub struct UploadQueue {
    /// What is left to upload, and what is to go when that is done.
    update: Option<Update>,
    uploaded: Vec<(PieceKey, Option<Resident>)>,
    behind_since: Option<Instant>,
}

impl UploadQueue {
    /// When the uploads of a frame that starts `now` must stop.
    pub fn deadline(&mut self, now: Instant) -> Instant {
        self.behind_since = self.update.as_ref().map(|_| self.behind_since.unwrap_or(now));
        now + ALLOWANCE + self.behind_since.map_or(Duration::ZERO, |since| (now - since).mul_f32(CATCHING_UP))
    }

    /// Whether the last update is wholly uploaded and shown.
    pub fn is_empty(&self) -> bool {
        self.update.is_none()
    }

    /// Takes the next update, once it is empty.
    pub fn put(&mut self, mut update: Update) {
        debug_assert!(self.is_empty());
        // They are uploaded from the last. Detail tiles show at once, so they come just before the meshes show.
        update.insert.sort_by_key(|piece| piece.detail.is_none());
        self.update = Some(update);
    }

    /// Uploads at least one piece, and more until the deadline. Returns whether that showed the update.
    pub fn work(&mut self, pieces: &mut Pieces, deadline: Instant) -> bool {
        let Some(update) = &mut self.update else { return false };
        while let Some(piece) = update.insert.pop() {
            match (piece.key, &piece.detail) {
                (PieceKey::Detail(key), Some(tile)) => {
                    pieces.detail.insert(key, tile);
                    pieces.arena.count_staged(size_of_val(&tile.texels[..]));
                }
                _ => self.uploaded.push((piece.key, pieces.upload(&piece))),
            }
            if Instant::now() >= deadline {
                return false;
            }
        }
        let fades = update.changes_level;
        update.remove.iter().for_each(|&key| if fades { pieces.fade_out(key) } else { pieces.remove(key) });
        for (key, resident) in self.uploaded.drain(..) {
            let fade = (fades && !pieces.residents.contains_key(&key)).then_some(Fade::IN);
            pieces.replace(key, resident.map(|resident| resident.with_fade(fade)));
        }
        self.update = None;
        true
    }
}
