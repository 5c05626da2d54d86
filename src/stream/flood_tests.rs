use super::*;
use crate::edit::Edit;
use crate::mesh::{Cpu, PieceKey};
use crate::terrain::Terrain;
use crate::terrain::flood_tests::{SHAPES, at, block, channel, coast, edited};
use rustc_hash::FxHashMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A stream, and the hash of the water of each piece that it shows.
struct Scene {
    stream: Stream,
    news: mpsc::Receiver<News>,
    waters: FxHashMap<PieceKey, u128>,
}

impl Scene {
    fn new(view: View) -> Self {
        let (sender, news) = mpsc::channel();
        let stream = Stream::with_workers(Arc::new(Cpu), 2, move |news| _ = sender.send(news)).unwrap();
        stream.aim(view);
        Self { stream, news, waters: FxHashMap::default() }
    }

    /// Returns how many pieces were built again, and how many of those have other water.
    fn show(&mut self, terrain: &Terrain) -> [usize; 2] {
        self.stream.offer_as_it_is(Arc::new(terrain.for_meshes()), 1);
        assert!(self.stream.wait(Duration::from_secs(600)));
        let mut counts = [0; 2];
        for news in self.news.try_iter() {
            let News::Update(update) = news else { continue };
            update.remove.iter().for_each(|key| _ = self.waters.remove(key));
            for piece in update.insert {
                let hash = piece.water.hash(piece.origin);
                counts[0] += 1;
                counts[1] += usize::from(self.waters.insert(piece.key, hash) != Some(hash));
            }
        }
        counts
    }
}

#[test]
fn pieces_far_from_an_edit_follow_what_it_floods_and_drains() {
    for shape in SHAPES {
        let land = coast(shape, 0.0);
        let view = View { eye: at(&land, [95.0, 5.0, 0.0]), distance: 40.0, quality: Quality::Medium };
        let mut edits = channel(&land, [0.0, 120.0], -2.2);
        let mut scene = Scene::new(view);
        scene.show(&edited(&land, edits.clone()));
        let dry = scene.waters.clone();

        edits.extend(channel(&land, [-12.0, 1.0], -2.2));
        let flooded = edited(&land, edits.clone());
        let [built, changed] = scene.show(&flooded);
        let mut fresh = Scene::new(view);
        fresh.show(&flooded);
        assert!(changed > 0 && built < dry.len() && scene.waters == fresh.waters, "{built} {changed} {}", dry.len());

        edits.push(Edit::Dig(block(&land, [10.0, 0.0, 3.0], [4.0; 3]).flooding(true)));
        assert_eq!(scene.show(&edited(&land, edits.clone())), [0, 0]);

        edits.push(Edit::Build(block(&land, [20.0, 0.0, 0.0], [3.0, 8.0, 9.0]), None));
        scene.show(&edited(&land, edits));
        assert_eq!(scene.waters, dry);
    }
}
