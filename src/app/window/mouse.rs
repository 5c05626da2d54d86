//! Turns what the system says of the mouse into motion of the view.
//!
//! A mouse reports how far it has moved. The pointer of a virtual machine or a remote desktop reports where it is, and
//! winit passes both on alike. The device's own word is no help, since VNC servers send positions through a device that
//! calls itself relative. So the two are told apart by comparing the reports with the cursor. Positions count from the
//! screen's corner in pixels or finer units, so one is never less than the cursor's own place on the screen.

use glam::DVec2;

/// By how many pixels a report must exceed the cursor's travel to suggest a position.
const SURPLUS: f64 = 32.0;

/// How far a cursor's place may be off through rounding, in pixels.
const ROUNDING: f64 = 1.5;

/// The width of the band along the window's edges in which an absolute pointer keeps turning the view, in pixels.
const EDGE_BAND: f64 = 24.0;

/// The inside of a window on its screen, in pixels.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub origin: DVec2,
    pub size: DVec2,
}

/// How the cursor is held.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grab {
    /// It moves, if only within the window.
    #[default]
    Loose,
    /// It stands still, and so tells nothing.
    Locked,
    /// It is confined by X11. The server then sends every report twice: once to the client that holds the grab, and
    /// once to each that listens on the root window. winit is both.
    Echoing,
}

#[derive(Default)]
pub struct Mouse {
    pub bounds: Bounds,
    is_absolute: bool,
    grab: Grab,
    /// A report whose echo is still to come.
    unechoed: Option<DVec2>,
    /// In the window.
    cursor: Option<DVec2>,
    /// What has come in since [`Mouse::take_motion`], and the last report of that.
    fresh: Motion,
    last_report: Option<DVec2>,
    /// Motion that looked absolute, from a pointer that was taken for relative. What comes next settles it.
    withheld: Option<Motion>,
}

/// The same motion read in both ways: as the sum of the reports, and as the cursor's travel.
#[derive(Clone, Copy, Default)]
struct Motion {
    reported: DVec2,
    travelled: DVec2,
}

enum Evidence {
    Relative,
    Absolute,
    None,
}

impl Mouse {
    pub fn is_absolute(&self) -> bool {
        self.is_absolute
    }

    /// Motion from before is forgotten.
    pub fn set_grab(&mut self, grab: Grab) {
        let cursor = self.cursor.filter(|_| grab != Grab::Locked);
        *self = Self { bounds: self.bounds, is_absolute: self.is_absolute, grab, cursor, ..Self::default() };
    }

    /// Takes a device's report, in its own units.
    pub fn report(&mut self, report: DVec2) {
        if self.grab == Grab::Echoing && self.unechoed.replace(report) == Some(report) {
            self.unechoed = None;
        } else {
            self.fresh.reported += report;
            self.last_report = Some(report);
        }
    }

    /// The cursor has moved to a place in the window, or has left it.
    pub fn move_cursor(&mut self, to: Option<DVec2>) {
        let to = to.filter(|_| self.grab != Grab::Locked);
        self.fresh.travelled += self.cursor.zip(to).map_or(DVec2::ZERO, |(from, to)| to - from);
        self.cursor = to;
    }

    /// How far the mouse has moved since the last call: in a relative mouse's own counts, or else in pixels.
    pub fn take_motion(&mut self) -> DVec2 {
        let evidence = self.evidence();
        let fresh = std::mem::take(&mut self.fresh);
        self.last_report = None;
        let withheld = self.withheld.take();
        let earlier = withheld.unwrap_or_default();
        let all =
            Motion { reported: earlier.reported + fresh.reported, travelled: earlier.travelled + fresh.travelled };
        match evidence {
            Evidence::Relative => self.is_absolute = false,
            Evidence::Absolute if withheld.is_some() => self.is_absolute = true,
            Evidence::Absolute if !self.is_absolute => self.withheld = Some(all),
            Evidence::None if fresh.reported == DVec2::ZERO || earlier.reported != DVec2::ZERO => {
                self.withheld = withheld.map(|_| all);
            }
            _ => {}
        }
        match self.withheld {
            Some(_) => DVec2::ZERO,
            None if self.is_absolute => all.travelled,
            None => all.reported,
        }
    }

    /// How hard an absolute pointer presses on the window's edges, from -1 to 1 to the right and down. It cannot be put
    /// back in the middle, so this is how it turns farther than the window is wide.
    pub fn edge_push(&self) -> DVec2 {
        let Some(cursor) = self.cursor.filter(|_| self.is_absolute) else { return DVec2::ZERO };
        let depth = |gap: DVec2| (1.0 - gap / EDGE_BAND).clamp(DVec2::ZERO, DVec2::ONE);
        depth(self.bounds.size - 1.0 - cursor) - depth(cursor)
    }

    fn evidence(&self) -> Evidence {
        let Some(report) = self.last_report else {
            // Some remote desktops move the cursor with no report at all.
            return if self.fresh.travelled == DVec2::ZERO { Evidence::None } else { Evidence::Absolute };
        };
        if report.min_element() < 0.0 {
            return Evidence::Relative;
        }
        let Some(cursor) = self.cursor else { return Evidence::None };
        let mut evidence = Evidence::None;
        // An axis that a report leaves out reads as 0. At an edge the cursor stops, while the pointer may go on.
        for axis in (0..2).filter(|&axis| report[axis] != 0.0 && cursor[axis] > ROUNDING) {
            if report[axis] < self.bounds.origin[axis] + cursor[axis] - ROUNDING {
                return Evidence::Relative;
            }
            let is_at_edge = cursor[axis] >= self.bounds.size[axis] - ROUNDING;
            if !is_at_edge && report[axis] > self.fresh.travelled[axis] + SURPLUS {
                evidence = Evidence::Absolute;
            }
        }
        evidence
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    const BOUNDS: Bounds = Bounds { origin: dvec2(100.0, 50.0), size: dvec2(800.0, 600.0) };
    const MIDDLE: DVec2 = dvec2(400.0, 300.0);

    fn mouse(grab: Grab) -> Mouse {
        let mut mouse = Mouse { bounds: BOUNDS, ..Mouse::default() };
        mouse.move_cursor(Some(MIDDLE));
        mouse.set_grab(grab);
        mouse
    }

    fn send(mouse: &mut Mouse, report: Option<DVec2>, cursor: DVec2) -> DVec2 {
        let copies = if mouse.grab == Grab::Echoing { 2 } else { 1 };
        report.into_iter().cycle().take(copies).for_each(|report| mouse.report(report));
        mouse.move_cursor(Some(cursor.clamp(DVec2::ZERO, BOUNDS.size - 1.0)));
        mouse.take_motion() + mouse.take_motion()
    }

    #[test]
    fn a_relative_mouse_is_exact_at_any_acceleration_and_against_any_edge() {
        let mut random = fastrand::Rng::with_seed(1);
        for grab in [Grab::Loose, Grab::Locked, Grab::Echoing] {
            for acceleration in [0.3, 1.0, 2.5] {
                let mut mouse = mouse(grab);
                let mut cursor = MIDDLE;
                let mut error = DVec2::ZERO;
                for _ in 0..500 {
                    // A steady stroke sends the same report many times.
                    let report = DVec2::from([(); 2].map(|()| f64::from(random.i32(-90..=90))));
                    for _ in 0..random.u32(1..12) {
                        cursor = (cursor + report * acceleration).clamp(DVec2::ZERO, BOUNDS.size - 1.0);
                        error += send(&mut mouse, Some(report), cursor) - report;
                        assert_eq!((error, mouse.edge_push()), (DVec2::ZERO, DVec2::ZERO));
                    }
                }
            }
        }
    }

    #[test]
    fn an_absolute_pointer_moves_as_its_cursor_does_whatever_its_units() {
        for units in [None, Some(DVec2::ONE), Some(65535.0 / dvec2(1920.0, 1080.0)), Some(DVec2::X * 17.0)] {
            let mut mouse = mouse(Grab::Echoing);
            let mut go = |to: DVec2| send(&mut mouse, units.map(|units| (BOUNDS.origin + to) * units), to);
            assert_eq!((1..=5).map(|step| go(MIDDLE + f64::from(step))).sum::<DVec2>(), DVec2::splat(5.0));
            assert_eq!(go(MIDDLE - 200.0), DVec2::splat(-205.0));
            assert_eq!(go(dvec2(-60.0, 700.0)), dvec2(-200.0, 499.0));
            assert_eq!(mouse.edge_push(), dvec2(-1.0, 1.0));
            assert_eq!(send(&mut mouse, Some(dvec2(3.0, -2.0)), dvec2(6.0, 595.0)), dvec2(3.0, -2.0));
            assert_eq!(mouse.edge_push(), DVec2::ZERO, "a mouse has taken over");
        }
    }

    #[test]
    fn a_flick_that_looks_like_a_position_is_late_but_not_lost() {
        let mut mouse = mouse(Grab::Echoing);
        assert_eq!(send(&mut mouse, Some(dvec2(900.0, 0.0)), MIDDLE + dvec2(90.0, 0.0)), DVec2::ZERO);
        assert_eq!(send(&mut mouse, Some(dvec2(10.0, 0.0)), MIDDLE + dvec2(91.0, 0.0)), dvec2(910.0, 0.0));
    }
}
