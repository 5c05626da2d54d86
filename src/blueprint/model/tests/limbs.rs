//! The clips that limbs make.

use super::clips::posed;
use crate::blueprint::{Gait, LimbKind, Model, Part, PartShape, Playing, Poser};
use crate::terrain::tests::terrain;
use glam::Vec3;
use std::sync::Arc;

fn made(spec: &str) -> Arc<Model> {
    let terrain = terrain(&format!("local animals = require 'loam.animals' loam.model('it', {spec})"));
    terrain.blueprint().models.iter().find(|model| model.name.ends_with(":it")).unwrap().clone()
}

/// A box on four legs of 1 m, which are joints 1 to 4: front left, front right, hind left and hind right.
fn table(front: &str, turn: &str) -> Arc<Model> {
    made(&format!(
        "(function()
           local parts = {{ {{ shape = 'box', at = {{ 0, 1.25, 0 }} }} }}
           for _, leg in ipairs {{ {{ -0.4, -0.4 }}, {{ 0.4, -0.4 }}, {{ -0.4, 0.4 }}, {{ 0.4, 0.4 }} }} do
             local x, z = leg[1], leg[2]
             parts[#parts + 1] = {{ shape = 'box', at = {{ {turn} }}, size = {{ 0.1, 1, 0.1 }}, limb = 'leg' }}
           end
           return {{ parts = parts, front = '{front}' }}
         end)()"
    ))
}

/// Where a joint takes a point, at a phase of a gait.
fn moved(model: &Model, gait: Gait, phase: f32, joint: usize, point: Vec3) -> Vec3 {
    let clip = model.clip_for(gait).unwrap();
    let playing = Playing { clip, seconds: phase * model.clips()[clip].seconds };
    Poser::default().pose(model.rig.as_ref().unwrap(), Some(playing), None)[joint].transform_point3(point)
}

#[test]
fn a_planted_foot_stays_on_the_ground_and_goes_back_at_the_pace() {
    for (model, foot) in
        [(table("-z", "x, 0.5, z"), Vec3::new(-0.4, 0.0, -0.4)), (table("+x", "-z, 0.5, x"), Vec3::new(0.4, 0.0, -0.4))]
    {
        let walk = &model.clips()[model.clip_for(Gait::Walk).unwrap()];
        let start = moved(&model, Gait::Walk, 0.0, 1, foot);
        assert!(start.abs_diff_eq(foot + 0.38 * model.forward(), 1e-4), "{start}");
        for phase in [0.11, 0.25, 0.37, 0.5] {
            let carried = model.forward() * walk.pace.unwrap() * walk.seconds * phase;
            assert!((moved(&model, Gait::Walk, phase, 1, foot) + carried).abs_diff_eq(start, 2e-3), "{phase}");
        }
        assert!(moved(&model, Gait::Walk, 0.75, 1, foot).y > 0.05);
    }
}

#[test]
fn legs_walk_in_diagonal_pairs_and_gallop_front_then_hind() {
    let model = table("-z", "x, 0.5, z");
    let is_ahead = |gait| {
        [1, 2, 3, 4].map(|joint| {
            let [top, foot] = [Vec3::Y, Vec3::ZERO].map(|point| moved(&model, gait, 0.95, joint, point));
            foot.z < top.z
        })
    };
    assert_eq!(is_ahead(Gait::Walk), [true, false, false, true]);
    assert_eq!(is_ahead(Gait::Run), [true, true, false, false]);
}

#[test]
fn limbs_change_nothing_in_a_still_model_and_have_a_limit() {
    let part = |x: u8| Part { at: Vec3::X * f32::from(x), ..Part::new(PartShape::Box) };
    let build = |count, limb| {
        let parts: Vec<_> = (0..count).map(|x| Part { limb, ..part(x) }).collect();
        Model::from_parts("test:model", &parts).unwrap().with_limbs(&parts)
    };
    let plain = build(128, LimbKind::Body).unwrap();
    assert!(plain.rig.is_none());
    assert_eq!(build(128, LimbKind::Leg).unwrap().appearance.fingerprint, plain.appearance.fingerprint);
    assert_eq!(build(129, LimbKind::Leg).unwrap_err().to_string(), "it has over 128 limbs");
}

#[test]
fn any_limbs_make_sound_clips() {
    use LimbKind::*;
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let mut vector = || Vec3::from_array([(); 3].map(|()| [0.0, 0.0, 1e-20, 0.5, -1.0, 3000.0][random.usize(..6)]));
        let mut parts = [(); 5].map(|()| Part { at: vector(), size: vector().abs(), ..Part::new(PartShape::Box) });
        for part in &mut parts {
            part.limb = [Leg, Shin, Arm, Wing, Tail, Neck, Head, Ear][random.usize(..8)];
        }
        let model = Model::from_parts("test:model", &parts).unwrap().with_limbs(&parts).unwrap();
        for gait in Gait::ALL {
            let clip = model.clip_for(gait).unwrap();
            let info = &model.clips()[clip];
            assert!(info.seconds > 0.0 && info.seconds.is_finite() && info.pace.is_none_or(|pace| pace > 0.0));
            assert!(posed(&model, Some(Playing { clip, seconds: 0.3 }), None).iter().all(|point| point.is_finite()));
        }
    }
}

#[test]
fn the_librarys_animals_have_their_gaits() {
    let names = |spec| made(spec).clips().iter().map(|clip| clip.name.clone()).collect::<Vec<_>>().join(" ");
    assert_eq!(names("animals.bird {}"), "Idle Graze Alert Walk Run Fly");
    assert_eq!(names("animals.fish {}"), "Idle Swim");
    assert_eq!(names("animals.villager {}"), "Idle Alert Walk Run");
    for spec in ["animals.deer {}", "animals.deer { antlers = true }", "animals.sheep {}", "animals.goat {}"] {
        let model = made(spec);
        let corners = |gait| posed(&model, model.clip_for(gait).map(|clip| Playing { clip, seconds: 0.0 }), None);
        let idle = corners(Gait::Idle);
        let nose = (0..idle.len()).min_by(|&a, &b| idle[a].z.total_cmp(&idle[b].z)).unwrap();
        let [grazing, alert] = [Gait::Graze, Gait::Alert].map(|gait| corners(gait)[nose].y);
        assert!((0.0..0.2).contains(&grazing) && alert > idle[nose].y + 0.05, "{spec}: {grazing} and {alert}");
    }
}

#[test]
fn every_villager_is_different_and_fits_the_kits_doorway() {
    let crowd =
        terrain("for seed = 1, 24 do loam.model('v' .. seed, require('loam.animals').villager { seed = seed }) end");
    let villagers: Vec<_> = crowd.blueprint().models.iter().filter(|model| model.rig.is_some()).collect();
    assert_eq!(villagers.iter().map(|model| model.fingerprint).collect::<std::collections::BTreeSet<_>>().len(), 24);
    for model in villagers {
        let [min, max] = model.bounds;
        assert!(min.y.abs() < 0.01 && (1.68..1.9).contains(&max.y) && max.x - min.x < 0.8, "{min} to {max}");
    }
}
