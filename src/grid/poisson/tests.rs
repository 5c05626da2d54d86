use super::*;

fn closest_pair(candidates: &[PoissonPoint]) -> f64 {
    let pairs =
        candidates.iter().enumerate().flat_map(|(i, a)| candidates[..i].iter().map(|b| a.foot.distance(b.foot)));
    pairs.fold(f64::INFINITY, f64::min)
}

fn sorted_hashes(candidates: impl IntoIterator<Item = PoissonPoint>) -> Vec<u64> {
    let mut hashes: Vec<_> = candidates.into_iter().map(|candidate| candidate.hash).collect();
    hashes.sort_unstable();
    hashes
}

#[test]
fn flat_candidates_keep_their_spacing_and_density_at_any_distance() {
    for centre in [DVec3::ZERO, DVec3::new(1e7, 0.0, -1e7)] {
        let candidates = PoissonDisk::new(Space::Flat, 3.0, 7).within(&Aabb::around(centre, DVec3::splat(100.0)));
        assert!(closest_pair(&candidates) >= 3.0);
        let density = candidates.len() as f64 * 9.0 / 40_000.0;
        assert!((0.33..0.39).contains(&density), "{density}");
    }
}

#[test]
fn a_plane_is_thinned_as_by_comparing_every_pair() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..200 {
        let disk = PoissonDisk::new(Space::Flat, 0.3 + random.f64() * 3.0, round);
        let mut vector = || DVec3::new(random.f64(), 0.0, random.f64());
        let area = Aabb::around((vector() - 0.5).with_y(0.0) * 1e7, vector() * 9.0 * disk.spacing);
        let mut all = Vec::new();
        disk.add_candidates(&disk.ranges(&Aabb { min: area.min - 9.0, max: area.max + 9.0 })[0], 0, &mut all);
        let stays = |candidate: &&PoissonPoint| {
            let is_near = |rival: &PoissonPoint| rival.foot.distance(candidate.foot) < disk.spacing;
            area.contains(candidate.foot) && !all.iter().any(|rival| rival.hash > candidate.hash && is_near(rival))
        };
        assert_eq!(disk.within(&area), all.iter().filter(stays).copied().collect::<Vec<_>>());
    }
}

#[test]
fn a_globe_is_covered_evenly_with_no_seam() {
    let whole = Aabb::around(DVec3::ZERO, DVec3::splat(60.0));
    let candidates = PoissonDisk::new(Space::Globe { radius: 50.0 }, 2.0, 7).within(&whole);
    assert!(closest_pair(&candidates) >= 2.0);
    for centre in [DVec3::Y, DVec3::NEG_X, DVec3::ONE, DVec3::new(1.0, -1.0, 0.0)] {
        let cap =
            candidates.iter().filter(|candidate| candidate.foot.distance(centre.normalize() * 50.0) < 20.0).count();
        let density = cap as f64 * 4.0 / (std::f64::consts::PI * 400.0);
        assert!((0.29..0.43).contains(&density), "{density} at {centre}");
    }
}

#[test]
fn the_parts_of_an_area_add_up_to_it() {
    for (space, layers) in [(Space::Flat, 1), (Space::Globe { radius: 33.0 }, 5)] {
        let candidates = PoissonDisk::new(space, 2.5, 11);
        let parts = (0..25 * layers).flat_map(|part| {
            let centre = DVec3::new(f64::from(part % 5), f64::from(part / 25), f64::from(part / 5 % 5)) - 2.0;
            candidates.within(&Aabb::around(centre * 16.0, DVec3::splat(8.0)))
        });
        let whole = candidates.within(&Aabb::around(DVec3::ZERO, DVec3::splat(40.0)));
        assert_eq!(sorted_hashes(parts), sorted_hashes(whole));
    }
}

#[test]
fn the_foremost_candidates_are_some_of_all() {
    let candidates = PoissonDisk::new(Space::Flat, 1.0, 3);
    let area = Aabb::around(DVec3::ZERO, DVec3::splat(30.0));
    for least in [0.5, 0.76, 0.9] {
        let expected =
            candidates.within(&area).into_iter().filter(|candidate| candidate.hash as f64 >= least * u64::MAX as f64);
        assert_eq!(candidates.thinned_within(&area, least), expected.collect::<Vec<_>>());
    }
}
