//! Pictures of rain, snow, wind and fog, and of lights that come on at dusk.

use super::rooms::{brightness, house, inside, outside};
use super::*;
use crate::blueprint::Weather;

const CLEAR: Weather = Weather { rain: 0.0, snow: 0.0, wind: 0.25, fog: 0.0 };
const STORM: Weather = Weather { rain: 1.0, wind: 1.0, ..CLEAR };
const BLIZZARD: Weather = Weather { snow: 1.0, wind: 1.0, ..CLEAR };

fn under(weather: Weather, mut view: RenderView) -> RenderView {
    view.world.sky.weather = weather;
    view
}

fn at_hour(hour: f32, mut view: RenderView) -> RenderView {
    view.world.sky.hour = hour;
    view
}

/// The share of pixels that change as rain and snow fall on, with the wind's own time held. In a scene with no water,
/// those are the ones that show a particle.
fn falling(renderer: &mut Renderer, view: &RenderView) -> f64 {
    let [first, second] = [0.0, 0.37].map(|time| picture(renderer, &RenderView { time, ..view.clone() }));
    let changes = first.chunks(4).zip(second.chunks(4)).filter(|(a, b)| a[1].abs_diff(b[1]) > 2);
    changes.count() as f64 / (first.len() / 4) as f64
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pictures_match_their_references_in_every_weather() {
    let mut renderer = shore(Quality::Medium);
    let clear = picture(&mut renderer, &from_the_sea());
    for (name, weather) in
        [("rain", STORM), ("snow", Weather { snow: 0.7, ..CLEAR }), ("fog", Weather { fog: 0.8, ..CLEAR })]
    {
        assert_matches(name, &picture(&mut renderer, &under(weather, from_the_sea())));
    }
    assert_eq!(picture(&mut renderer, &from_the_sea()), clear);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_room_stays_dry_and_its_window_shows_what_falls() {
    let blind_corner = view([18.4, 1.7, 18.4], [13.0, 1.0, 13.0]);
    let at_the_window = view([16.0, 1.6, 18.2], [16.0, 1.6, 30.0]);
    for quality in [Quality::Low, Quality::Medium] {
        let mut renderer = house(quality, false, true);
        assert_eq!(falling(&mut renderer, &outside()), 0.0);
        for weather in [STORM, BLIZZARD] {
            let shares = [&blind_corner, &at_the_window, &outside()]
                .map(|view| falling(&mut renderer, &under(weather, view.clone())));
            assert!(shares[0] == 0.0 && shares[1] > 0.02 && shares[2] > 0.05, "{shares:?}");
        }
        // No snow lies on the floor, which is as dark as under rain, where the sky is as closed.
        let [rainy, snowy] = [Weather { rain: 0.4, ..CLEAR }, Weather { rain: 0.4, snow: 1.0, ..CLEAR }]
            .map(|weather| picture(&mut renderer, &under(weather, blind_corner.clone())));
        assert_eq!(difference(&rainy, &snowy), 0.0);
        let [thinner, thicker] =
            [0.85, 1.0].map(|fog| picture(&mut renderer, &under(Weather { fog, ..CLEAR }, inside())));
        assert!((brightness(&thinner) - brightness(&thicker)).abs() < 1.0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn nothing_falls_in_a_cave_or_under_water() {
    let mut renderer = shore(Quality::Low);
    let cave = RenderView { underground: true, lamp: true, ..view([-2.0, -22.0, 7.0], [2.0, -26.0, -5.0]) };
    let diving = RenderView { underwater: Some(Color([40, 110, 160])), ..view([8.0, -1.0, 36.0], [8.0, -9.0, 34.0]) };
    for view in [cave, diving] {
        assert_eq!(falling(&mut renderer, &under(BLIZZARD, view)), 0.0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn rain_falls_along_gravity_on_any_side_of_a_globe_and_slants_in_the_wind() {
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Low);
    // How much more a pixel differs from the next across than from the next down. It is high where streaks are upright.
    let mut uprightness = |space: Space, eye: DVec3, wind| {
        let axes = crate::edit::upright(space, eye).as_dmat3();
        let mut view = RenderView::new(Camera::new(eye, -axes.z_axis, axes.y_axis), SHORE.0.clone(), 95.0);
        view.world.space = space;
        let [wet, dry] = [1.0, 0.999].map(|rain| under(Weather { rain, wind, ..CLEAR }, view.clone()));
        let [wet, dry] = [wet, RenderView { time: 0.37, ..dry }].map(|view| picture(&mut renderer, &view));
        let streaks: Vec<_> =
            wet.chunks(4).zip(dry.chunks(4)).map(|(a, b)| f64::from(a[1]) - f64::from(b[1])).collect();
        let change = |step: usize| streaks.iter().zip(&streaks[step..]).map(|(a, b)| (a - b).abs()).sum::<f64>();
        change(1) / change(SIZE[0] as usize)
    };
    let globe = Space::Globe { radius: 400.0 };
    for (space, eye) in [(Space::Flat, DVec3::Y), (globe, DVec3::new(200.0, -200.0, 285.0))] {
        let [still, gale] = [0.0, 1.0].map(|wind| uprightness(space, eye, wind));
        assert!(still > 2.0 && gale < 0.7 * still, "{still} and {gale}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn in_the_thickest_fog_one_sees_about_fifty_metres() {
    let mut empty = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Low);
    let mut renderer = shore(Quality::Low);
    let mut shows = |distance: f64| {
        let view = under(Weather { fog: 1.0, ..CLEAR }, view([13.0, 8.0, 15.0 + distance], [13.0, 8.0, 13.0]));
        // The middle of the picture, where the pillar stands.
        let middle = 4 * (SIZE[0] * (SIZE[1] / 2) + SIZE[0] / 2) as usize;
        let [with, without] = [&mut renderer, &mut empty].map(|renderer| picture(renderer, &view)[middle + 1]);
        with.abs_diff(without)
    };
    let contrasts = [15.0, 35.0, 70.0].map(&mut shows);
    assert!(contrasts[0] > 14 && contrasts[1] > 3 && contrasts[2] < 3, "{contrasts:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn plants_stand_in_still_air_and_bend_further_in_a_gale() {
    let mut renderer = shore(Quality::Low);
    let mut stirring = |wind| {
        let view = under(Weather { wind, ..CLEAR }, view([2.0, 9.0, 22.0], [2.0, 15.0, 14.0]));
        let [first, second] =
            [0.0, 2.9].map(|wind_time| picture(&mut renderer, &RenderView { wind_time, ..view.clone() }));
        difference(&first, &second)
    };
    let shares = [0.0, 0.25, 1.0].map(&mut stirring);
    assert!(shares[0] == 0.0 && shares[1] > 0.0 && shares[2] > 1.5 * shares[1], "{shares:?}");
}

/// A row of the kit's windows in empty air, with their outsides towards -z.
fn windows() -> Renderer {
    let terrain = terrain("");
    let model = terrain.blueprint().models.iter().find(|model| model.name == "base:window").unwrap();
    let tree = SHORE.1.iter().find_map(|piece| piece.objects.first()).unwrap();
    let window = |index: i32| Object {
        model: model.clone(),
        at: DVec3::new(f64::from(index) * 2.0, 40.0, 0.0),
        sway: 0.0,
        shelters: true,
        view: 3000.0,
        ..tree.clone()
    };
    let key = PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::ZERO });
    let mut renderer = Renderer::new(&GPU, Renderer::PICTURE_FORMAT, Quality::Low);
    renderer.show(inserting(&[Piece { objects: (-8..8).map(window).collect(), ..Piece::empty(key, DVec3::ZERO) }]));
    renderer
}

#[test]
#[ignore = "needs a graphics adapter"]
fn windows_light_up_one_by_one_at_dusk_and_show_from_afar_but_not_from_behind() {
    let mut renderer = windows();
    let mut lit = |hour, z: f64| {
        let view = RenderView { distance: 4000.0, ..view([0.0, 41.0, z], [0.0, 41.0, 0.0]) };
        let pixels = picture(&mut renderer, &at_hour(hour, view));
        // Only a window is so warm where the sky is to the north or the south.
        pixels.chunks(4).filter(|pixel| i32::from(pixel[0]) > i32::from(pixel[2]) + 45 && pixel[0] > 200).count()
    };
    let counts = [12.0, 18.6, 18.9, 23.0, 4.0, 8.0].map(|hour| lit(hour, -20.0));
    assert!(counts[0] == 0 && counts[5] == 0 && counts[3] > 200 && counts[4] > 200, "{counts:?}");
    assert!(0 < counts[1] && counts[1] < counts[2] && counts[1] < counts[3] * 4 / 5, "{counts:?}");
    assert_eq!(lit(23.0, 20.0), 0);
    let far = at_hour(23.0, RenderView { distance: 4000.0, ..view([0.0, 41.0, -1500.0], [0.0, 41.0, 0.0]) });
    assert!(picture(&mut renderer, &far).chunks(4).any(|pixel| i32::from(pixel[0]) > i32::from(pixel[2]) + 40));
}
