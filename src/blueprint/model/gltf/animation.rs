//! glTF's animations, as clips.

use super::accessor::{ParsedGltf, entry};
use crate::blueprint::model::channel::{Channel, Interpolation, Property};
use crate::blueprint::model::left_out::{printable, quoted};
use crate::blueprint::model::{Clip, LeftOut, ModelError, damaged};
use glam::Vec4;
use gltf::json::{self, Index};
use rustc_hash::FxHashSet;
use serde::Deserialize;

const MAX_CLIPS: usize = 256;
/// In all of a model's channels. A spline's key counts three times.
const MAX_KEYS: usize = 2_000_000;

#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    channels: Vec<AnimationChannel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct AnimationChannel {
    sampler: Index<Sampler>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<Index<json::Node>>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<json::Accessor>,
    output: Index<json::Accessor>,
    #[serde(default)]
    interpolation: Interpolation,
}

/// The clips that can be read and that move a bone. `bones` has each node's, if it matters to any mesh.
pub(super) fn clips(parsed: &ParsedGltf, bones: &[Option<usize>], left_out: &mut LeftOut) -> Vec<Clip> {
    left_out.note_if(parsed.root.animations.len() > MAX_CLIPS, "all clips but the first 256");
    let mut reader = ClipReader { parsed, bones, left_out, keys: 0 };
    let mut clips = Vec::new();
    for (number, text) in (1..).zip(parsed.root.animations.iter().take(MAX_CLIPS)) {
        let animation = serde_json::from_str::<Animation>(text.get());
        let name = animation.as_ref().ok().and_then(|animation| animation.name.as_deref());
        let name = name.map_or_else(|| format!("{number}"), printable);
        // The parser's line and column would count from the start of this animation, and not of the file.
        let unreadable = |error: serde_json::Error| {
            damaged(printable(error.to_string().rsplit_once(" at line ").map_or("", |(cause, _)| cause)))
        };
        match animation.map_err(unreadable).and_then(|animation| reader.channels(&animation)) {
            Ok(channels) if channels.is_empty() => {}
            Ok(channels) => {
                let end = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
                // A clip of one pose has no length of its own.
                clips.push(Clip { name, seconds: if end > 1e-4 { end } else { 1.0 }, pace: None, channels });
            }
            Err(error) => reader.left_out.note(&format!("the clip {}, since {error}", quoted(&name))),
        }
    }
    clips
}

struct ClipReader<'a> {
    parsed: &'a ParsedGltf<'a>,
    bones: &'a [Option<usize>],
    left_out: &'a mut LeftOut,
    /// How many have been read, those of damaged clips too.
    keys: usize,
}

impl ClipReader<'_> {
    fn channels(&mut self, animation: &Animation) -> Result<Vec<Channel>, ModelError> {
        let mut channels = Vec::new();
        let mut moved = FxHashSet::default();
        for AnimationChannel { sampler, target } in &animation.channels {
            let (node, property) = match (target.node, target.path.as_str()) {
                (Some(node), "translation") => (node, Property::Translation),
                (Some(node), "rotation") => (node, Property::Rotation),
                (Some(node), "scale") => (node, Property::Scale),
                (_, path) => {
                    let what = if path == "weights" { "morph targets" } else { "materials, lights or cameras" };
                    self.left_out.note(&format!("the animation of {what}"));
                    continue;
                }
            };
            let has_matrix = entry(&self.parsed.root.nodes, node)?.matrix.is_some();
            let Some(bone) = self.bones[node.value()] else { continue };
            if has_matrix {
                return Err(damaged("it moves a node that has a matrix"));
            }
            if !moved.insert((bone, property)) {
                return Err(damaged("two of its channels have one target"));
            }
            channels.push(self.channel(bone, property, entry(&animation.samplers, *sampler)?)?);
        }
        Ok(channels)
    }

    fn channel(&mut self, bone: usize, property: Property, sampler: &Sampler) -> Result<Channel, ModelError> {
        let input = self.parsed.accessor(sampler.input)?;
        let output = self.parsed.accessor(sampler.output)?;
        let interpolation = sampler.interpolation;
        let is_spline = interpolation == Interpolation::CubicSpline;
        let is_rotation = property == Property::Rotation;
        if input.width != 1 || output.width != if is_rotation { 4 } else { 3 } {
            return Err(damaged("a channel's keys are of the wrong type"));
        }
        if input.count == 0 || input.count.checked_mul(if is_spline { 3 } else { 1 }) != Some(output.count) {
            return Err(damaged("a channel does not have a value for each of its times"));
        }
        if output.count > MAX_KEYS - self.keys {
            return Err(ModelError::TooLarge("2 million keyframes, with the clips before it"));
        }
        self.keys += output.count;
        let times: Vec<_> = input.elements().map(|time| time.x).collect();
        let mut values: Vec<_> = output.elements().collect();
        if !times.iter().all(|time| time.is_finite()) || !values.iter().all(|value| value.is_finite()) {
            return Err(damaged("a key is not a number"));
        }
        if !times.is_sorted() {
            return Err(damaged("a channel's times run backwards"));
        }
        if is_rotation && !is_spline {
            values.iter_mut().for_each(|value| *value = value.normalize_or(Vec4::W));
        }
        Ok(Channel { bone, property, interpolation, times, values })
    }
}
