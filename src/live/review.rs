//! The thread that samples each settled world for warnings.

use super::notices::{Notice, Notifier};
use crate::blueprint::Blueprint;
use crate::edit::Edits;
use crate::terrain::Terrain;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::{sync::Arc, time::Duration};

/// How long a world must last before it is worth sampling. During a drag none does.
const QUIET: Duration = Duration::from_millis(500);

pub fn serve(settled: &Receiver<Arc<Blueprint>>, notifier: &Notifier) {
    while let Ok(mut blueprint) = settled.recv() {
        loop {
            match settled.recv_timeout(QUIET) {
                Ok(newer) => blueprint = newer,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        // A terrain of its own, so that far samples push nothing out of the view's caches.
        let warnings = Terrain::new(blueprint.clone(), Edits::default()).warnings();
        if !warnings.is_empty() {
            notifier.tell(Notice::Warnings { about: blueprint, warnings });
        }
    }
}
