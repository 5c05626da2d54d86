use super::batch::MOST_JOBS;
use super::*;
use crate::edit::Edit;
use crate::edit::tests::{ball, history};
use crate::field::Input;
use crate::field::tests::{noise_kinds, random_fields, random_noise};
use crate::grid::{ChunkKey, Space};
use crate::lua;
use crate::mesh::{Backend, Cpu, Mesh, PieceKey, Vertex};
use crate::terrain::Terrain;
use crate::terrain::tests::{CAVES, HILLS, terrain, with_density};
use glam::{DVec3, IVec3};
use std::collections::HashMap;
use std::sync::LazyLock;

fn fresh() -> Compute {
    Compute::beside(&Gpu::open().unwrap()).unwrap()
}

static SHARED: LazyLock<Compute> = LazyLock::new(fresh);

crate::mesh::backend_tests::stamp!(&*SHARED, #[ignore = "needs a graphics adapter"]);

/// The origin, and 10,000 km out.
const PLACES: [DVec3; 2] = [DVec3::ZERO, DVec3::new(1e7, 0.0, -1e7)];

/// How many vertices there are, and how many of them the other back end has too.
#[derive(Debug, Default)]
struct Tally {
    vertices: usize,
    /// Within 1 cm for each metre of a voxel.
    placed: usize,
    /// And with nearly the same normal, daylight and colour.
    alike: usize,
}

impl Tally {
    /// Counts from both sides, so that neither can lack a vertex.
    fn add(&mut self, terrain: &Terrain, chunks: &[ChunkKey]) {
        let keys: Vec<_> = chunks.iter().copied().map(PieceKey::Chunk).collect();
        assert!(
            SHARED.name(terrain).starts_with("gpu"),
            "{:?}",
            (SHARED.ground(terrain, &keys).len(), SHARED.take_notice())
        );
        for ((gpu, cpu), chunk) in SHARED.ground(terrain, &keys).iter().zip(Cpu.ground(terrain, &keys)).zip(chunks) {
            self.compare(gpu, &cpu, chunk.step() as f32);
            self.compare(&cpu, gpu, chunk.step() as f32);
        }
        assert!(!SHARED.has_given_up());
    }

    fn compare(&mut self, mesh: &Mesh, other: &Mesh, step: f32) {
        let corner = |vertex: &Vertex| (vertex.position / step + 0.5).as_ivec3();
        let edge =
            |vertex: &Vertex| ((vertex.position / step).floor().as_ivec3(), (vertex.position / step).ceil().as_ivec3());
        let by_edge: HashMap<_, _> = other.vertices.iter().map(|vertex| (edge(vertex), vertex)).collect();
        let by_corner: HashMap<_, _> = other.vertices.iter().map(|vertex| (corner(vertex), vertex)).collect();
        for vertex in &mesh.vertices {
            let twin = by_edge.get(&edge(vertex)).or(by_corner.get(&corner(vertex)));
            let twin = twin.filter(|twin| twin.position.distance(vertex.position) <= 0.01 * step);
            let is_alike = |twin: &&Vertex| {
                (0..4).all(|at| {
                    vertex.normal[at].abs_diff(twin.normal[at]) <= 3 && vertex.color[at].abs_diff(twin.color[at]) <= 2
                })
            };
            self.vertices += 1;
            self.placed += usize::from(twin.is_some());
            self.alike += usize::from(twin.is_some_and(is_alike));
        }
    }

    fn assert_agrees(&self, what: &str) {
        let share = |count: usize| 100.0 * count as f64 / self.vertices as f64;
        println!(
            "{what}: of {} vertices, {:.4}% placed and {:.4}% alike",
            self.vertices,
            share(self.placed),
            share(self.alike)
        );
        assert!(self.vertices > 1000 && share(self.placed) >= 99.9 && share(self.alike) >= 99.5, "{what}: {self:?}");
    }
}

/// Up to `most` chunks with ground in them, near a place and near its surface.
fn chunks_with_ground(terrain: &Terrain, place: DVec3, level: u8, most: usize) -> Vec<ChunkKey> {
    let around = (0..200).map(|index| place + DVec3::new(f64::from(index % 15), 0.0, f64::from(index / 15)) * 97.0);
    let tops = around.filter_map(|at| terrain.query().surface(Space::Flat.point(at))).map(|hit| hit.at);
    let chunks = tops.flat_map(|top| [0.0, 40.0].map(|depth| ChunkKey::containing(top - DVec3::Y * depth, level)));
    chunks.filter(|&chunk| terrain.generator().may_have_ground(chunk)).take(most).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shipped_worlds_match_the_cpu() {
    for name in ["meadows", "autumn", "canyons", "skylands", "caverns", "volcanoes"] {
        let request = lua::Request { mods: vec![name.into()], ..Default::default() };
        let terrain = Terrain::new(lua::load(&request).result.unwrap().blueprint, Default::default());
        let most = if SHARED.gpu.is_software() { 4 } else { 100 };
        for (place, level) in [(PLACES[0], 0), (PLACES[1], 0), (PLACES[0], 3)] {
            let mut tally = Tally::default();
            tally.add(&terrain, &chunks_with_ground(&terrain, place, level, most));
            tally.assert_agrees(&format!("{name} at {place}, level {level}"));
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_noise_matches_the_cpu() {
    for (seed, kind) in (0..).zip(noise_kinds()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let terrain = with_density(|graph| {
            let [solid, level] =
                [(); 2].map(|()| crate::field::NoiseSpec { kind, scale: 23.0, ..random_noise(&mut random) });
            // A warp by altitude keeps a surface noise from being taken once for each column, on the CPU.
            let level = graph.noise2(&level);
            let altitude = graph.input(Input::Altitude);
            let leaning = graph.warp(level, crate::field::Offset { x: Some(altitude), ..Default::default() });
            let solid = graph.noise3(&solid);
            let sum = graph.add(solid, leaning);
            let waves = graph.mul(sum, 6.0 / (graph.range(sum).high - graph.range(sum).low) * 3.0);
            graph.unary(crate::field::Unary::Sin, waves)
        });
        let mut tally = Tally::default();
        tally.add(&terrain, &PLACES.map(|place| ChunkKey::containing(place, 0)));
        tally.assert_agrees(&format!("{kind:?}"));
    }
}

/// Whether the density leaps within a millimetre in many places. It then turns a float's last bit into metres.
fn is_chaotic(terrain: &Terrain, place: DVec3) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    let spots: Vec<_> = (0..500).map(|_| place + DVec3::from_array([(); 3].map(|()| random.f64() * 32.0))).collect();
    let nudged = terrain.query().densities(&spots.iter().map(|spot| spot + 0.001).collect::<Vec<_>>());
    terrain.query().densities(&spots).iter().zip(nudged).filter(|&(here, there)| (here - there).abs() > 0.1).count()
        > 10
}

#[test]
#[ignore = "needs a graphics adapter"]
fn random_graphs_match_the_cpu() {
    let seeds = if SHARED.gpu.is_software() { 24 } else { 400 };
    for place in PLACES {
        let mut tally = Tally::default();
        let mut skipped = Vec::new();
        for seed in 0..seeds {
            let terrain = with_density(|graph| {
                let fields = random_fields(graph, &mut fastrand::Rng::with_seed(seed), 14);
                let lumps = fields[11..].iter().fold(graph.constant(16.3), |sum, &field| {
                    let held = graph.clamp(field, -2.0, 2.0);
                    let lump = graph.mul(held, 2.5);
                    graph.add(sum, lump)
                });
                let altitude = graph.input(Input::Altitude);
                graph.sub(lumps, altitude)
            });
            // lavapipe takes shorter tapes than a card.
            if is_chaotic(&terrain, place) || (SHARED.gpu.is_software() && SHARED.name(&terrain) == "cpu") {
                skipped.push(seed);
                continue;
            }
            let before = tally.vertices - tally.placed;
            tally.add(&terrain, &[ChunkKey::containing(place, 0)]);
            if tally.vertices - tally.placed > before + 20 {
                println!("seed {seed}: {} vertices differ", tally.vertices - tally.placed - before);
            }
        }
        assert!(skipped.len() as u64 <= seeds / 10, "over a tenth of the seeds are skipped at {place}: {skipped:?}");
        tally.assert_agrees(&format!("random graphs at {place}, without seeds {skipped:?}"));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn edits_and_their_materials_match_the_cpu() {
    let plain = terrain(&format!("{HILLS}{CAVES}"));
    let top = plain.query().surface(Default::default()).unwrap().at;
    let dirt = plain.blueprint().materials.iter().find(|material| material.name.ends_with(":dirt")).unwrap();
    let edits = [
        Edit::Dig(ball(top - 4.0, 14.0)),
        Edit::Build(ball(top + 9.0, 6.0), Some(dirt.name.as_str().into())),
        Edit::Paint(ball(top + DVec3::X * 15.0, 7.0), "gone:marble".into()),
    ];
    let edited = plain.with_edits(history(Space::Flat, edits).edits().clone());
    let mut tally = Tally::default();
    for level in [0, 1] {
        tally.add(&edited, &[-9.0, 9.0].map(|offset| ChunkKey::containing(top + offset, level)));
    }
    tally.assert_agrees("edits");
}

/// The shader places vertices in integers, and seams are stitched in floats.
#[test]
fn crossings_in_integers_are_those_in_floats() {
    let mut sizes: Vec<_> =
        (0..=8128).map(|size| (crate::grid::Voxel::new(size as f32 / 128.0).density().abs() * 128.0) as u32).collect();
    sizes.dedup();
    for (&start, &end) in sizes.iter().flat_map(|start| sizes.iter().map(move |end| (start, end))).skip(1) {
        let whole = ((2048 * start + start + end) / (2 * (start + end))).clamp(1, 1023);
        assert_eq!(
            crate::mesh::crossings::crossing(start as f32 / 128.0, -(end as f32) / 128.0),
            whole as f32 / 1024.0
        );
    }
}

fn row_of_chunks(count: usize) -> Vec<PieceKey> {
    (0..count as i32).map(|x| PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::new(x, 0, 0) })).collect()
}

fn hashes(backend: &dyn Backend, terrain: &Terrain, keys: &[PieceKey]) -> Vec<u128> {
    backend.ground(terrain, keys).iter().map(|mesh| mesh.hash(DVec3::ZERO)).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_batch_that_overflows_its_buffers_is_split_and_loses_nothing() {
    let checkers = terrain("loam.layer('checkers', { density = ((loam.x + loam.y + loam.z) % 2 - 0.5) * 1000 })");
    let keys = row_of_chunks(7);
    let gpu = SHARED.ground(&checkers, &keys);
    let cpu = Cpu.ground(&checkers, &keys);
    let bytes: usize = gpu.iter().map(|mesh| size_of_val(&mesh.vertices[..]) + size_of_val(&mesh.indices[..])).sum();
    assert!(bytes as u64 > 2 * slot::MESH_BYTES && SHARED.name(&checkers).starts_with("gpu"));
    assert!(gpu.iter().map(Mesh::triangles).eq(cpu.iter().map(Mesh::triangles)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn more_pieces_and_edits_than_a_batch_holds_are_all_made() {
    let plain = terrain("loam.layer('level', { height = 5.5 })");
    let trench = (0..8).map(|x| Edit::Dig(ball(DVec3::new(f64::from(x) * 32.0, 20.0, 16.0), 27.3)));
    let dug = plain.with_edits(history(Space::Flat, trench).edits().clone());
    let keys = row_of_chunks(MOST_JOBS + 3);
    let triangles = |backend: &dyn Backend| backend.ground(&dug, &keys).iter().map(Mesh::triangles).collect::<Vec<_>>();
    assert_eq!(triangles(&*SHARED), triangles(&Cpu));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn it_keeps_within_the_default_limits() {
    assert!(SHARED.gpu.device.limits().check_limits(&wgpu::Limits::default()));
    assert!(SHARED.gpu.check().is_ok());
}

fn chain(links: usize) -> Terrain {
    terrain(&format!(
        "local f = 9.5 - loam.y for i = 1, {links} do f = (f + 0.001):min(50 + i) end loam.world {{ ground = false }} loam.layer('f', {{ fill = f }})"
    ))
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_longest_tape_that_is_taken_runs_to_its_end() {
    let mut tally = Tally::default();
    tally.add(&chain(985), &[ChunkKey::containing(DVec3::ZERO, 0)]);
    tally.assert_agrees("a long tape");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_world_that_does_not_fit_goes_to_the_cpu_with_one_message() {
    let wide = "local all, sum = {}, 0 for i = 1, 80 do all[i] = (loam.y * i):sin() end
        for i = 1, 80 do sum = sum + all[i] * all[81 - i] end loam.layer('wide', { density = sum + 9 })";
    let warped = "local sites = loam.sites('sites', { spacing = 40 })
        loam.layer('leaning', { density = sites.distance:warp { x = loam.y } * 0.3 })";
    let backend = fresh();
    let keys = row_of_chunks(1);
    for (terrain, cause) in [(terrain(wide), "values at once"), (chain(21_000), "steps"), (terrain(warped), "warp")] {
        for turn in 0..2 {
            assert_eq!(hashes(&backend, &terrain, &keys), hashes(&Cpu, &terrain, &keys));
            assert_eq!(backend.take_notice().map(|notice| notice.contains(cause)), (turn == 0).then_some(true));
        }
        assert_eq!(backend.name(&terrain), "cpu");
    }
    assert!(backend.name(&terrain(HILLS)).starts_with("gpu ("), "the next world that fits has the device again");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_lost_device_or_exhausted_memory_hands_over_to_the_cpu_with_one_message() {
    let lose: fn(&Gpu) = |gpu| gpu.device.destroy();
    let exhaust: fn(&Gpu) = |gpu| gpu.fail(wgpu::Error::OutOfMemory { source: "forced".into() });
    let terrain = terrain(HILLS);
    let keys = row_of_chunks(2);
    for (fault, cause) in [(lose, "was lost"), (exhaust, "out of memory")] {
        let backend = fresh();
        assert_eq!((backend.ground(&terrain, &keys).len(), backend.take_notice()), (2, None));
        fault(&backend.gpu);
        for turn in 0..2 {
            assert_eq!(hashes(&backend, &terrain, &keys), hashes(&Cpu, &terrain, &keys));
            assert_eq!(backend.take_notice().map(|notice| notice.contains(cause)), (turn == 0).then_some(true));
        }
        assert!(backend.has_given_up() && backend.name(&terrain) == "cpu");
    }
}
