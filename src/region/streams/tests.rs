use super::*;
use crate::field::{Field, Graph, Interval, Tape};
use crate::grid::Point;
use crate::region::tests::{PLACES, scattered};
use crate::region::{Line, Pond, Stretch};

/// A river with a fall in it, and a lake of two ponds.
#[derive(Debug)]
struct Brook {
    waypoints: Vec<Waypoint>,
    ponds: Vec<Pond>,
}

impl Network for Brook {
    fn stretches(&self, _: &Aabb, _: f64) -> Vec<Stretch> {
        vec![Stretch { waypoints: self.waypoints.clone(), is_source: true }]
    }

    fn ponds(&self, _: &Aabb) -> Vec<Pond> {
        self.ponds.clone()
    }

    fn downstream(&self, _: Foot, _: f64) -> Option<(Vec<Waypoint>, Ending)> {
        Some((self.waypoints.clone(), Ending::Lake))
    }

    fn catchments(&self) -> [f32; 2] {
        [1.0, 60.0]
    }

    fn fingerprint(&self) -> u128 {
        1
    }
}

fn brook(space: Space, centre: DVec3) -> Watercourse {
    let places = [[-90.0, 0.0, 10.0], [-20.0, 9.0, -30.0], [10.0, -9.0, 30.0], [80.0, 0.0, -40.0]];
    let line = Line::through(space, &places.map(|place| space.project(centre + DVec3::from(place)))).unwrap();
    let waypoint = |(index, &foot): (usize, &Foot)| Waypoint {
        foot,
        level: if index < 30 { 80.0 } else { 50.0 } - 0.1 * index as f32,
        catchment: 1.0 + index as f32,
    };
    let pond = |index: usize| Pond { centre: line.feet[index], radius: 12.0, level: 45.0 };
    let ponds = vec![pond(55), pond(58)];
    let network = Arc::new(Brook { waypoints: line.feet.iter().enumerate().map(waypoint).collect(), ponds });
    let sizes = [Size { half_width: 1.5, depth: 0.6 }, Size { half_width: 6.0, depth: 2.0 }];
    Watercourse { network, sizes, spring: Size { half_width: 0.8, depth: 0.4 }, has_valley: false }
}

/// The section's four channels, the current's three and the ponds' two.
fn fields(graph: &mut Graph, course: &Watercourse) -> Vec<Field> {
    let spec = ChannelSpec { store: &Arc::default(), courses: std::slice::from_ref(course), reach: 20.0 };
    let levels = Interval::new(0.0, 100.0);
    let Section { beyond, distance, level, depth } = spec.section(graph, levels);
    let ponds = spec.ponds(graph, levels);
    [beyond, distance, level, depth].into_iter().chain(spec.current(graph)).chain([ponds.inside, ponds.level]).collect()
}

#[test]
fn distances_are_those_of_a_search_of_everything() {
    for (space, centre) in PLACES {
        let course = brook(space, centre);
        let mut graph = Graph::new(space);
        let fields = fields(&mut graph, &course);
        let points = scattered(space, centre, 120.0, 3000);
        let rows = Tape::new(&graph, &fields).sample(&points);
        let everywhere = Aabb::around(centre, DVec3::splat(1000.0));
        let spans = course.spans(&everywhere, 0.0, 1.0);
        for (index, Point { foot, .. }) in points.into_iter().enumerate() {
            let distance = spans.iter().map(|span| span.nearest(foot).foot.distance(foot)).fold(20.0, f64::min);
            assert!((f64::from(rows[1][index]) - distance).abs() < 0.01, "{foot}");
            let inside = course.network.ponds(&everywhere).into_iter().map(|pond| 12.0 - pond.centre.distance(foot));
            assert!((f64::from(rows[7][index]) - inside.fold(-20.0, f64::max)).abs() < 0.01, "{foot}");
        }
        assert!(rows[0].iter().filter(|&&beyond| beyond < 0.0).count() > 20);
    }
}

#[test]
fn a_sample_depends_on_its_place_alone_and_keeps_within_bounds() {
    for (space, centre) in PLACES {
        let mut graph = Graph::new(space);
        let fields = fields(&mut graph, &brook(space, centre));
        let tape = Tape::new(&graph, &fields);
        let points = scattered(space, centre, 120.0, 400);
        let rows = tape.sample(&points);
        for (index, &point) in points.iter().enumerate() {
            let together: Vec<_> = rows.iter().map(|row| row[index]).collect();
            assert_eq!(tape.sample_at(point), together);
            let domain = crate::field::Domain::over(Aabb::around(point.foot + 2.0, DVec3::splat(3.0)));
            let restriction = tape.restrict(&domain, &|_| Interval::EVERYTHING);
            assert!(restriction.ranges().zip(together).all(|(range, value)| range.contains(value)), "{point:?}");
        }
    }
}

#[test]
fn on_the_centre_line_the_level_is_exact_and_the_current_follows_it() {
    for (space, centre) in PLACES {
        let course = brook(space, centre);
        let mut graph = Graph::new(space);
        let fields = fields(&mut graph, &course);
        let tape = Tape::new(&graph, &fields);
        let spans = course.spans(&Aabb::around(centre, DVec3::splat(1000.0)), 0.0, 1.0);
        assert_eq!(spans[0].sizes[0], course.spring);
        for (index, Span { ends: [start, end], .. }) in spans.into_iter().enumerate() {
            let middle = between(start, end, 0.5);
            let values = tape.sample_at(space.point(middle.foot).with_altitude(0.0));
            assert!((values[2] - middle.level).abs() < 0.01, "{} for {}", values[2], middle.level);
            let velocity = glam::Vec3::from_slice(&values[4..7]).as_dvec3();
            assert!(velocity.dot(end.foot - start.foot) > 0.0);
            let expected = if index == 29 { -8.0..-7.0 } else { -0.2..0.0 };
            assert!(expected.contains(&velocity.dot(space.up(middle.foot))), "{velocity} at {index}");
        }
    }
}

#[test]
fn a_line_passes_through_its_places_in_short_steps_with_no_corner() {
    let places = [[0.0, 0.0], [100.0, 0.0], [110.0, 5.0], [400.0, 300.0], [100.0, 400.0]];
    let places = places.map(|place| Space::Flat.locate(place).foot);
    let line = Line::through(Space::Flat, &places).unwrap();
    assert!(places.iter().all(|place| line.feet.iter().any(|foot| foot.distance(*place) < 1e-6)));
    assert!(line.feet.windows(2).all(|pair| pair[0].distance(pair[1]) <= 4.0));
    assert!(line.feet.windows(3).all(|feet| (feet[1] - feet[0]).angle_between(feet[2] - feet[1]) < 0.35));
}
