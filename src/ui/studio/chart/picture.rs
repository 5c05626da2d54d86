//! A finished chart: its image, and the figures for its legend.

use super::Subject;
use super::sampling::{ChartRequest, Sample, opaque};
use crate::blueprint::MaterialId;
use crate::export::map;
use crate::ui::studio::worker::Reply;
use egui::{Color32, ColorImage};
use glam::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const BINS: usize = 48;
/// A sketch has one pixel for so many each way.
const SKETCH: usize = 4;
/// How long a sketch goes on after a newer order has come. If it gave up at once, a long drag would show nothing.
const GRACE: Duration = Duration::from_millis(400);

pub struct Picture {
    pub request: ChartRequest,
    pub is_sketch: bool,
    pub image: Arc<ColorImage>,
    samples: Vec<Sample>,
    /// The least and greatest value, and how many pixels have a value in each part of that range.
    pub range: [f32; 2],
    pub histogram: [u32; BINS],
    /// The materials or biomes: the commonest first.
    pub classes: Vec<Class>,
}

pub struct Class {
    pub name: String,
    pub color: Color32,
    /// Of the pixels that have any class.
    pub share: f32,
}

/// Answers with a quick sketch, and then with the whole picture.
pub fn draw(request: &ChartRequest, reply: &Reply<Picture>) {
    let began = Instant::now();
    let sketch = ChartRequest { size: request.size.map(|side| side.div_ceil(SKETCH)), ..request.clone() };
    let Some(sketch) = Picture::make(sketch, &|| reply.is_outdated() && began.elapsed() > GRACE) else { return };
    reply.send(Picture { is_sketch: true, ..sketch });
    Picture::make(request.clone(), &|| reply.is_outdated()).into_iter().for_each(|picture| reply.send(picture));
}

impl Picture {
    pub fn make(request: ChartRequest, give_up: &dyn Fn() -> bool) -> Option<Self> {
        let samples = request.sample(give_up)?;
        let range @ [low, high] = map::value_range(&samples.iter().map(|sample| sample.value).collect::<Vec<_>>());
        let share = |value: f32| if high > low { (value - low) / (high - low) } else { value * 0.0 + 0.5 };
        let mut histogram = [0; BINS];
        for sample in samples.iter().filter(|sample| sample.value.is_finite()) {
            histogram[((share(sample.value) * BINS as f32) as usize).min(BINS - 1)] += 1;
        }
        let is_field = matches!(request.subject, Subject::Field(_));
        let color = |sample: &Sample| {
            if is_field { opaque(map::ramp(share(sample.value))) * sample.color } else { sample.color }
        };
        let image = Arc::new(ColorImage::new(request.size, samples.iter().map(color).collect()));
        Some(Self { classes: classes(&request, &samples), request, is_sketch: false, image, samples, range, histogram })
    }

    /// The value at a place, and the name of its class, where it has them.
    pub fn read(&self, place: DVec2) -> Option<(Option<f32>, Option<String>)> {
        let [low, high] = self.request.corners;
        let [width, height] = self.request.size;
        let share = Some((place - low) / (high - low))
            .filter(|share| share.min_element() >= 0.0 && share.max_element() < 1.0)?;
        let sample =
            self.samples.get((share.y * height as f64) as usize * width + (share.x * width as f64) as usize)?;
        Some((
            Some(sample.value).filter(|value| value.is_finite()),
            sample.class.map(|class| name(&self.request, class)),
        ))
    }
}

fn classes(request: &ChartRequest, samples: &[Sample]) -> Vec<Class> {
    let mut counts = BTreeMap::<u16, usize>::new();
    samples.iter().filter_map(|sample| sample.class).for_each(|class| *counts.entry(class).or_default() += 1);
    let total = counts.values().sum::<usize>() as f32;
    let color = |class: u16| match request.subject {
        Subject::Biomes => {
            let [red, green, blue] = request.terrain.blueprint().biome_color(usize::from(class).checked_sub(1)).0;
            Color32::from_rgb(red, green, blue)
        }
        _ => opaque(request.terrain.colors(&[MaterialId(class)], |_| glam::DVec3::ZERO)[0]),
    };
    let class = |(class, count)| Class { name: name(request, class), color: color(class), share: count as f32 / total };
    let mut classes: Vec<_> = counts.into_iter().map(class).collect();
    classes.sort_by(|a, b| b.share.total_cmp(&a.share));
    classes
}

fn name(request: &ChartRequest, class: u16) -> String {
    match (&request.subject, usize::from(class).checked_sub(1)) {
        (Subject::Biomes, Some(biome)) => request.terrain.blueprint().biomes[biome].name.clone(),
        (Subject::Biomes, None) => "no biome".into(),
        _ => request.terrain.material_name(MaterialId(class)).into(),
    }
}
