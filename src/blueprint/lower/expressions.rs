//! Lowers the registry's expressions.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::registry::{Engine, Expr, FieldArg, Formula, Id, Node, Op, Reference, SiteValue};
use crate::blueprint::{Effect, Kind, split_name};
use crate::field::{Field, Given, Input, seed_from};
use crate::region::{Sites, SitesSpec};
use crate::source::Report;

/// What a name given to `loam.get` means.
pub enum Published {
    Engine(Engine),
    Mod(Id),
}

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: Expr, view: View) -> Attempt<Field> {
        let (engine, field) = match expr {
            Expr::Number(number) => return Ok(self.graph.constant(number)),
            Expr::Input(input) => return Ok(self.graph.input(input)),
            Expr::Node(index) => return self.get(Goal::Node(index, view)),
            Expr::Engine(engine) => (engine, self.engine(engine, view)?),
        };
        Ok(match engine {
            Engine::Ground => field,
            Engine::Density => self.graph.given(Given::Density, field),
            Engine::Depth => self.graph.given(Given::Depth, field),
            Engine::Slope => self.graph.given(Given::Slope, field),
        })
    }

    pub(super) fn engine(&mut self, engine: Engine, view: View) -> Attempt<Field> {
        let goal = match (engine, view) {
            (Engine::Ground, View::BeforeRings) => return self.get(Goal::Height(self.heights.ids.len())),
            (Engine::Ground, View::BeforeShores) => return self.get(Goal::Rings),
            (Engine::Ground, View::Final) => return self.get(Goal::Ground),
            (Engine::Depth, _) => Goal::Depth(self.volumes.ids.len()),
            (Engine::Density | Engine::Slope, _) => Goal::Density(self.volumes.ids.len()),
        };
        let unbounded = self.get(goal)?;
        let density = self.cut_to_altitude(unbounded);
        Ok(if engine == Engine::Slope { self.graph.slope(density) } else { density })
    }

    /// The field given for a key that takes only surface fields.
    pub(super) fn surface(&mut self, slot: &FieldArg, view: View) -> Attempt<Field> {
        let field = self.expr(slot.expr, view)?;
        if self.graph.is_surface(field) {
            return Ok(field);
        }
        let mut report = self.not_surface(slot.expr, view, &format!("`{}`", slot.key));
        if slot.key == "height" {
            report = report.with_fix("use `loam.noise2` for heights, or give this field as `density` for overhangs");
        }
        Err(report.at(&slot.place).narrowed_to(slot.key).into())
    }

    pub(super) fn optional_surface(&mut self, slot: &Option<FieldArg>, view: View) -> Attempt<Option<Field>> {
        slot.as_ref().map(|slot| self.surface(slot, view)).transpose()
    }

    pub(super) fn optional(&mut self, slot: &Option<FieldArg>, view: View) -> Attempt<Option<Field>> {
        slot.as_ref().map(|slot| self.expr(slot.expr, view)).transpose()
    }

    /// Says that `taker` needs a surface field, and follows the expression to where altitude enters it.
    fn not_surface(&self, mut expr: Expr, view: View, callee: &str) -> Report {
        let is_solid = |expr: &Expr| match *expr {
            Expr::Number(_) => false,
            Expr::Input(input) => matches!(input, Input::Y | Input::Altitude),
            Expr::Engine(engine) => engine != Engine::Ground,
            Expr::Node(index) => self.met.get(&Goal::Node(index, view)).is_some_and(|&f| !self.graph.is_surface(f)),
        };
        let mut source = None;
        while let Expr::Node(index) = expr {
            let node = &self.registry.nodes()[index];
            source = Some(&node.place);
            let published = match &node.op {
                Op::Published(reference) => self.published(reference).ok(),
                _ => None,
            };
            let behind = match published {
                Some(Published::Mod(id)) => Some(self.registry[id].spec.field().expr),
                _ => None,
            };
            let Some(next) = node.operands.iter().copied().chain(behind).find(is_solid) else { break };
            expr = next;
        }
        let report = Report::error(format!(
            "{callee} needs a surface field, but this is a 3D field: it changes with altitude"
        ))
        .with_fix(
            "build it from `loam.noise2`, `loam.x` and `loam.z`, without `loam.noise3`, `loam.y` or `loam.altitude`",
        );
        source.into_iter().fold(report, |report, place| report.with_related(place, "altitude comes in here"))
    }

    pub(super) fn node(&mut self, node: &Node, view: View) -> Attempt<Field> {
        self.charge_to(&node.place);
        let operands = node.operands.iter().map(|&operand| self.expr(operand, view)).collect::<Attempt<Vec<_>>>()?;
        let callee = match node.op {
            Op::Formula(Formula::Steepness) => Some("`steepness`"),
            Op::ContourDistance(_) => Some("`contour_distance`"),
            Op::Site(_, SiteValue::At) => Some("`at`"),
            _ => None,
        };
        if let Some(callee) = callee.filter(|_| !self.graph.is_surface(operands[0])) {
            return Err(self.not_surface(node.operands[0], view, callee).into());
        }
        match &node.op {
            Op::Formula(formula) => Ok(formula.apply(&mut self.graph, &operands)),
            Op::Noise { id, spec, solid } => {
                let noise = if *solid { self.graph.noise3(spec) } else { self.graph.noise2(spec) };
                self.effects.entry(*id).or_insert(Effect::Value(noise));
                Ok(noise)
            }
            Op::Image { image, extent, range } => Ok(self.graph.image(image.clone(), *extent, *range)),
            Op::ContourDistance(reach) => Ok(self.graph.contour_distance(operands[0], *reach)),
            Op::Published(reference) => match self.published(reference)? {
                Published::Engine(engine) => self.expr(Expr::Engine(engine), view),
                Published::Mod(id) => self.get(Goal::Published(self.registry.check_present(id)?, view)),
            },
            Op::Weight(id) => {
                self.get(Goal::Weight(self.order[&Kind::Biome].position(self.registry.check_present(*id)?), view))
            }
            Op::RingDistance(id) => self.get(Goal::Ring(self.registry.check_present(*id)?)),
            Op::HeightBefore(id) => match self.heights.ids.iter().position(|layer| layer == id) {
                Some(position) => self.get(Goal::Height(position)),
                None => {
                    Err(Report::error("this height belongs to a `reshape` that has been replaced or removed").into())
                }
            },
            Op::Site(id, value) => self.site(*id, *value, &operands),
        }
    }

    /// The engine's names match after the mod's own, and before those of other mods.
    pub(super) fn published(&self, reference: &Reference) -> Result<Published, Report> {
        let own = self.registry.find(Kind::Field, &format!("{}:{}", reference.from, reference.name));
        match Engine::named(&reference.name).filter(|_| own.is_none()) {
            Some(engine) => Ok(Published::Engine(engine)),
            None => self.registry.lookup(&[Kind::Field], reference).map(Published::Mod),
        }
    }

    pub(super) fn published_value(&mut self, id: Id, view: View) -> Attempt<Field> {
        self.expr(self.registry[id].spec.field().expr, view)
    }

    fn site(&mut self, id: Id, value: SiteValue, operands: &[Field]) -> Attempt<Field> {
        self.get(Goal::Sites(self.registry.check_present(id)?))?;
        let sites = &self.sites[&id];
        Ok(match value {
            SiteValue::Distance => sites.distance,
            SiteValue::Dx => sites.dx,
            SiteValue::Dz => sites.dz,
            SiteValue::Random => sites.random,
            SiteValue::At => sites.at(&mut self.graph, operands[0]),
        })
    }

    pub(super) fn lay_sites(&mut self, id: Id) -> Attempt<Field> {
        let keys = self.registry[id].spec.sites();
        let filter = self.optional_surface(&keys.mask, View::Final)?;
        let spec = SitesSpec { seed: self.seed_of(id), spacing: keys.spacing, filter };
        let sites = Sites::new(&mut self.graph, &spec);
        self.effects.insert(id, Effect::Value(sites.distance));
        Ok(self.sites.entry(id).or_insert(sites).distance)
    }

    /// A pattern follows from the world's seed and the bare name alone.
    pub(super) fn seed_of(&self, id: Id) -> u64 {
        seed_from(self.registry.seed, split_name(&self.registry[id].name).1)
    }
}
