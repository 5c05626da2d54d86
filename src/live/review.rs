//! The thread that samples each settled world for warnings.

use super::notices::{Notice, Notifier};

use crate::edit::Edits;
use crate::terrain::Terrain;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::{sync::Arc, time::Duration};

/// How long a world must last before it is worth sampling. During a drag none does.
const QUIET: Duration = Duration::from_millis(500);

pub fn serve(settled: &Receiver<Arc<Terrain>>, notifier: &Notifier) {
    while let Ok(mut terrain) = settled.recv() {
        loop {
            match settled.recv_timeout(QUIET) {
                Ok(newer) => terrain = newer,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        let unedited = terrain.with_edits(Edits::default());
        let warnings = terrain.superseded().run(|| unedited.warnings()).unwrap_or_default();
        if !warnings.is_empty() {
            notifier.tell(Notice::Warnings { about: terrain.blueprint().clone(), warnings });
        }
    }
}
