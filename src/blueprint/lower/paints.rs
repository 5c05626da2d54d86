//! Paints: the field that gives solid ground its material.

use super::Lowering;
use super::goals::{Goal, Step, View};
use crate::blueprint::draft::{Engine, Expr, Id, PaintKeys};
use crate::blueprint::{Effect, Footing, Kind, MaterialId};
use crate::field::{Field, Input, Interval};
use crate::source::Report;

/// The material so far.
#[derive(Clone, Copy)]
struct Coat {
    material: Field,
    /// 1 where it is that of a fill, a bed or a path, which only a paint that lists it may cover.
    kept: Field,
}

impl Lowering<'_> {
    pub(super) fn paint(&mut self) -> Result<Field, Report> {
        let nothing = self.graph.constant(0.0);
        let mut coat = Coat { material: nothing, kept: nothing };
        for (mask, material) in self.undercoats()? {
            coat.material = self.graph.select(mask, f32::from(material.0), coat.material);
            coat.kept = self.graph.max(coat.kept, mask);
        }
        for id in self.active(Kind::Paint) {
            let declaration = &self.draft[id];
            coat = self.solve(|this| this.apply_paint(id, coat)).map_err(|report| report.or_at(&declaration.place))?;
        }
        Ok(coat.material)
    }

    /// Where fills, beds and paths have a material of their own. Later ones cover earlier ones.
    fn undercoats(&mut self) -> Result<Vec<(Field, MaterialId)>, Report> {
        let mut coats = Vec::new();
        for position in 0..self.volumes.ids.len() {
            let id = self.volumes.ids[position];
            if let Some(material) = &self.draft[id].spec.layer().material
                && !self.is_muted(id)
            {
                coats.push((self.solve(|this| this.filled(position))?, self.material(material)?));
            }
        }
        coats.extend(self.solve(Self::ring_coats)?);
        Ok(coats)
    }

    /// 1 in a fill, and on the surface that it makes, where its own field is only 0.
    fn filled(&mut self, position: usize) -> Step<Field> {
        let declaration = &self.draft[self.volumes.ids[position]];
        self.charge_to(&declaration.place);
        let keys = declaration.spec.layer();
        let (before, after) = (self.get(Goal::Density(position))?, self.get(Goal::Density(position + 1))?);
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

    fn apply_paint(&mut self, id: Id, coat: Coat) -> Step<Coat> {
        self.charge_to(&self.draft[id].place);
        let keys = self.draft[id].spec.paint();
        let material = self.material(&keys.material)?;
        let mut tests = self.paint_tests(keys)?;
        tests.push(if keys.on.is_empty() {
            ("", self.graph.sub(1.0, coat.kept))
        } else {
            let listed = keys.on.iter().map(|material| Ok(usize::from(self.material(material)?.0)));
            ("on", self.is_one_of(coat.material, listed.collect::<Result<Vec<_>, Report>>()?))
        });
        let graph = &mut self.graph;
        let always = graph.constant(1.0);
        let matches = tests.iter().fold(always, |all, &(_, test)| graph.mul(all, test));
        self.tests.insert(id, tests);
        self.effects.insert(id, Effect::Match(matches));
        Ok(Coat {
            material: graph.select(matches, f32::from(material.0), coat.material),
            kept: if keys.on.is_empty() { coat.kept } else { graph.select(matches, 0.0, coat.kept) },
        })
    }

    /// Masks of 0 or 1, all of which a place must meet, each with its key.
    fn paint_tests(&mut self, keys: &PaintKeys) -> Step<Vec<(&'static str, Field)>> {
        const DEPTHS: Interval = Interval::new(0.0, f32::INFINITY);
        const SLOPES: Interval = Interval::new(0.0, 180.0);
        const ANY: Interval = Interval::new(f32::NEG_INFINITY, f32::INFINITY);
        let facing = keys.surface.map(|surface| match surface {
            Footing::Top | Footing::Floors => Interval::new(0.0, 45.0),
            Footing::Walls => Interval::new(45.0_f32.next_up(), 135.0_f32.next_down()),
            Footing::Ceilings => Interval::new(135.0, 180.0),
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
