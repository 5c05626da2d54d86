//! Paints: the field that gives solid ground its material.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::registry::{Engine, Expr, Id, PaintKeys};
use crate::blueprint::{Effect, Facing, Kind, MaterialId};
use crate::field::{Field, Input, Interval};
use crate::source::Report;

/// The material so far.
#[derive(Clone, Copy)]
struct Painted {
    material: Field,
    /// 1 where it is that of a fill, a bed or a path, which only a paint that lists it may cover.
    kept: Field,
}

impl Lowering<'_> {
    pub(super) fn paint(&mut self) -> Result<Field, Report> {
        let nothing = self.graph.constant(0.0);
        let mut painted = Painted { material: nothing, kept: nothing };
        for (mask, material) in self.own_materials()? {
            painted.material = self.graph.select(mask, f32::from(material.0), painted.material);
            painted.kept = self.graph.max(painted.kept, mask);
        }
        for id in self.active(Kind::Paint) {
            let declaration = &self.registry[id];
            painted =
                self.solve(|this| this.apply_paint(id, painted)).map_err(|report| report.or_at(&declaration.place))?;
        }
        Ok(painted.material)
    }

    /// Where fills, beds and paths have a material of their own. Later ones cover earlier ones.
    fn own_materials(&mut self) -> Result<Vec<(Field, MaterialId)>, Report> {
        let mut overlays = Vec::new();
        for position in 0..self.volumes.ids.len() {
            let id = self.volumes.ids[position];
            if let Some(material) = &self.registry[id].spec.layer().material
                && !self.is_muted(id)
            {
                overlays.push((self.solve(|this| this.filled(position))?, self.material(material)?));
            }
        }
        overlays.extend(self.solve(Self::ring_materials)?);
        Ok(overlays)
    }

    /// 1 in a fill, and on the surface that it makes, where its own field is only 0.
    fn filled(&mut self, position: usize) -> Attempt<Field> {
        let declaration = &self.registry[self.volumes.ids[position]];
        self.charge_to(&declaration.place);
        let keys = declaration.spec.layer();
        let before = self.get(Goal::Density(position))?;
        let after = self.get(Goal::Density(position + 1))?;
        let field = self.expr(keys.field.expr, View::Final)?;
        let weight = self.volume_weight(keys)?;
        let graph = &mut self.graph;
        let edge = graph.min(before, 0.0);
        let outside = graph.at_least(edge, field);
        let inside = graph.sub(1.0, outside);
        let Some(weight) = weight else { return Ok(inside) };
        // A faint fill still has its material wherever it has added ground.
        let added = graph.sub(after, before);
        let strength = graph.max(weight, added);
        let strong = graph.at_least(strength, 0.5);
        Ok(graph.mul(inside, strong))
    }

    fn apply_paint(&mut self, id: Id, painted: Painted) -> Attempt<Painted> {
        self.charge_to(&self.registry[id].place);
        let keys = self.registry[id].spec.paint();
        let material = self.material(&keys.material)?;
        let mut tests = self.paint_tests(keys)?;
        tests.push(if keys.on.is_empty() {
            ("", self.graph.sub(1.0, painted.kept))
        } else {
            let listed = keys.on.iter().map(|material| Ok(usize::from(self.material(material)?.0)));
            ("on", self.is_one_of(painted.material, listed.collect::<Result<Vec<_>, Report>>()?))
        });
        let graph = &mut self.graph;
        let always = graph.constant(1.0);
        let matches = tests.iter().fold(always, |all, &(_, test)| graph.mul(all, test));
        self.tests.insert(id, tests);
        self.effects.insert(id, Effect::Match(matches));
        Ok(Painted {
            material: graph.select(matches, f32::from(material.0), painted.material),
            kept: if keys.on.is_empty() { painted.kept } else { graph.select(matches, 0.0, painted.kept) },
        })
    }

    /// Masks of 0 or 1, all of which a place must meet, each with its key.
    fn paint_tests(&mut self, keys: &PaintKeys) -> Attempt<Vec<(&'static str, Field)>> {
        const DEPTHS: Interval = Interval::new(0.0, f32::INFINITY);
        const SLOPES: Interval = Interval::new(0.0, 180.0);
        const ANY: Interval = Interval::new(f32::NEG_INFINITY, f32::INFINITY);
        let facing = keys.surface.map(|surface| match surface {
            Facing::Top | Facing::Floors => Interval::new(0.0, 45.0),
            Facing::Walls => Interval::new(45.0_f32.next_up(), 135.0_f32.next_down()),
            Facing::Ceilings => Interval::new(135.0, 180.0),
        });
        let ranges = [
            ("depth", Expr::Engine(Engine::Depth), keys.depth, DEPTHS),
            ("slope", Expr::Engine(Engine::Slope), keys.slope, SLOPES),
            ("altitude", Expr::Input(Input::Altitude), keys.altitude, ANY),
            ("surface", Expr::Engine(Engine::Slope), facing, SLOPES),
            ("surface", Expr::Engine(Engine::Density), facing.map(|_| Interval::new(0.0, 1.0)), DEPTHS),
        ];
        let filter = self.filter_of(&keys.extent, View::Final)?;
        let key = match (keys.extent.mask.is_some(), keys.extent.biomes.is_empty()) {
            (true, false) => "where` or `biome",
            (true, true) => "where",
            (false, _) => "biome",
        };
        let mut tests = Vec::from_iter(filter.map(|filter| (key, self.graph.at_least(filter, 0.5))));
        for (key, expr, wanted, possible) in ranges {
            let Some(wanted) = wanted else { continue };
            let field = self.expr(expr, View::Final)?;
            // An end that leaves nothing out is not tested, so a depth that rounds to under 0 counts as 0.
            if wanted.low > possible.low {
                tests.push((key, self.graph.at_least(field, wanted.low)));
            }
            if wanted.high < possible.high {
                tests.push((key, self.graph.at_least(wanted.high, field)));
            }
        }
        Ok(tests)
    }
}
