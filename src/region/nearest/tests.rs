use super::*;
use crate::grid::Space;
use crate::region::tests::{PLACES, scattered};

/// A point with its number. They lie on whole metres, so that many places are equally near to two.
#[derive(Clone, Copy)]
struct Peg(Foot, usize);

impl Feature for Peg {
    fn way_to(&self, foot: Foot) -> DVec3 {
        foot - self.0
    }
}

struct Pegs(Tiling, Vec<Peg>);

impl Layout for Pegs {
    type Feature = Peg;

    fn tiling(&self) -> &Tiling {
        &self.0
    }

    fn features(&self, tile: Tile) -> Arc<Vec<Peg>> {
        Arc::new(self.1.iter().copied().filter(|peg| self.0.containing(peg.0) == tile).collect())
    }
}

/// Lattices of several pitches, places in no order, one place many times over, a few places, and none.
fn batches(space: Space, centre: DVec3) -> Vec<Vec<Foot>> {
    let lattice = |pitch: f64| {
        let offset = |index: i32| DVec3::new(f64::from(index % 19 - 9), 0.0, f64::from(index / 19 - 8)) * pitch;
        (0..19 * 17).map(|index| centre + offset(index)).collect()
    };
    let random = |(reach, count)| scattered(space, centre, reach, count).iter().map(|point| point.foot).collect();
    let random = [(3.0, 256), (20.0, 700), (150.0, 256), (0.0, 100), (40.0, 9), (40.0, 1), (1.0, 0)].map(random);
    [0.25, 1.0, 4.0, 32.0].map(lattice).into_iter().chain(random).collect()
}

#[test]
fn any_batch_finds_the_first_of_the_nearest_features() {
    const REACH: f64 = 7.0;
    for (space, centre) in PLACES {
        let tiling = Tiling::new(space, 24.0);
        let feet = scattered(space, centre, 60.0, 1500).into_iter().map(|point| tiling.project(point.foot.round()));
        let pegs = Pegs(tiling, feet.zip(0..).map(|(foot, number)| Peg(foot, number)).collect());
        let in_order: Vec<_> = tiling.near(centre, 200.0).flat_map(|tile| pegs.features(tile).to_vec()).collect();
        let plain_search = |&foot: &Foot| {
            let squares = in_order.iter().map(|peg| (peg.1, peg.way_to(tiling.project(foot)).length_squared()));
            let nearest = squares.filter(|peg| peg.1 < REACH * REACH).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.map(|(number, squared)| (number, squared.sqrt()))
        };
        for feet in batches(space, centre) {
            let expected: Vec<_> = feet.iter().map(plain_search).collect();
            let mut found = vec![None; feet.len()];
            nearest(&pegs, &feet, REACH, |index, peg, distance| found[index] = Some((peg.1, distance)));
            assert_eq!(found, expected);

            let listed = |tile| Arc::new(shortlist(&pegs, tile, REACH));
            found.fill(None);
            nearest_listed(&tiling, listed, &feet, REACH, |index, peg, distance| {
                found[index] = Some((peg.1, distance))
            });
            assert_eq!(found, expected);

            let mut distances = vec![None; feet.len()];
            distances_listed(&tiling, listed, &feet, REACH, |index, distance| distances[index] = Some(distance));
            assert_eq!(distances, expected.iter().map(|found| found.map(|peg| peg.1)).collect::<Vec<_>>());
        }
    }
}
