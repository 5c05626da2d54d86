use super::*;
use rustc_hash::FxHashSet;

fn locals(last: IVec2) -> impl Iterator<Item = IVec2> {
    (0..=last.y).flat_map(move |y| (0..=last.x).map(move |x| IVec2::new(x, y)))
}

fn names(grid: HexGrid) -> impl Iterator<Item = Column> {
    (0..5).flat_map(move |root| locals(IVec2::new(grid.n, 2 * grid.n)).map(move |at| Column { root, at }))
}

fn patches(grid: HexGrid, level: u8) -> Vec<Patch> {
    let finer = |patches: Vec<Patch>, _| patches.into_iter().flat_map(Patch::children).collect();
    (level..grid.coarsest_level()).fold(Patch::coarsest(grid).collect(), finer)
}

fn direction(random: &mut fastrand::Rng) -> DVec3 {
    (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

#[test]
fn the_size_is_the_nearest_to_a_metre() {
    let sizes = [32.0, 43.0, 44.0, 400.0, 6_371_000.0].map(|radius| HexGrid::new(radius).n);
    assert_eq!(sizes, [32, 32, 64, 512, 1 << 23]);
}

#[test]
fn there_are_ten_n_squared_and_two_columns_of_which_twelve_are_pentagons() {
    for n in [2, 3, 8, 32, 64] {
        let grid = HexGrid { radius: 50.0, n };
        let columns: FxHashSet<_> = names(grid).map(|name| grid.owner(name)).collect();
        assert_eq!(columns.len() as i32, 10 * n * n + 2);
        let with = |count| columns.iter().filter(|&&column| grid.neighbours(column).len() == count).count();
        assert_eq!((with(5), with(6)), (12, columns.len() - 12));
    }
}

#[test]
fn neighbours_are_mutual_near_and_counter_clockwise() {
    for n in [2, 5, 32] {
        let grid = HexGrid { radius: 50.0, n };
        for name in names(grid) {
            let column = grid.owner(name);
            let around = grid.neighbours(name);
            assert_eq!(grid.spoke(name), grid.spoke(column));
            for (index, &neighbour) in around.iter().enumerate() {
                let next = around[(index + 1) % around.len()];
                assert!(grid.neighbours(neighbour).contains(&column) && grid.neighbours(neighbour).contains(&next));
                assert!(grid.foot(column).distance(grid.foot(neighbour)) <= grid.pitch());
                assert!(grid.foot(neighbour).cross(grid.foot(next)).dot(grid.foot(column)) > 0.0);
            }
        }
    }
}

#[test]
fn each_column_is_owned_by_one_patch() {
    let grid = HexGrid::new(100.0);
    for level in 0..=grid.coarsest_level() {
        let owned = |patch: Patch| {
            locals(IVec2::splat(CHUNK))
                .filter(move |&local| patch.owns(grid, local))
                .map(move |local| patch.column(local))
        };
        let columns: Vec<_> = patches(grid, level).into_iter().flat_map(owned).collect();
        let grid = grid.coarser(level);
        assert!(columns.iter().all(|&column| grid.owner(column) == column));
        assert_eq!(columns.len() as i32, 10 * grid.n * grid.n + 2);
        assert_eq!(columns.iter().collect::<FxHashSet<_>>().len(), columns.len());
    }
}

#[test]
fn a_cells_centre_lies_in_it() {
    for radius in [32.0, 60.0] {
        let grid = HexGrid::new(radius);
        for cell in names(grid).map(|name| Cell { column: grid.owner(name), layer: name.at.x - 20 }) {
            assert_eq!(grid.cell_at(grid.centre(cell)), cell);
        }
    }
}

#[test]
fn a_position_lies_within_the_sides_of_its_cell() {
    let mut random = fastrand::Rng::with_seed(5);
    for radius in [32.0, 400.0, 6_371_000.0] {
        let grid = HexGrid::new(radius);
        for _ in 0..5000 {
            let position = direction(&mut random) * (radius + 7.25);
            let cell = grid.cell_at(position);
            assert_eq!((grid.cell_at(grid.centre(cell)), cell.layer), (cell, 7));
            let corners: Vec<_> = grid.corners(cell.column).map(|corner| corner * (radius + 7.25)).collect();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                assert!((to - from).cross(position - from).dot(position.normalize()) > -1e-4);
            }
        }
    }
}

#[test]
fn a_patchs_bounds_hold_its_cells() {
    let mut random = fastrand::Rng::with_seed(6);
    for grid in [32.0, 400.0, 6_371_000.0].map(HexGrid::new) {
        for _ in 0..500 {
            let position = direction(&mut random) * grid.radius;
            let level = random.u8(0..=grid.coarsest_level());
            let patch = Patch::containing(grid, position, level);
            assert!(level == 0 || patch.children().any(|child| child == Patch::containing(grid, position, level - 1)));
            let bounds = patch.bounds(grid, [-3.0, 9.0]);
            assert_eq!(bounds.gap(position), DVec3::ZERO);
            let local = IVec2::new(random.i32(0..3), random.i32(0..3)) * CHUNK / 2;
            for corner in grid.coarser(level).corners(patch.column(local)) {
                assert_eq!(bounds.gap(corner * (grid.radius + 9.0)), DVec3::ZERO);
            }
        }
    }
}
