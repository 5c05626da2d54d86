//! An image laid on a world, as a map.

use super::{Image, mix};
use crate::cancel;
use crate::field::{Field, Foot, Graph, Interval, SurfaceMap};
use crate::grid::{Point, Space};
use crate::region::Fingerprint;
use glam::DVec2;
use std::sync::Arc;

/// An image's shades fall into this many bands, each of which gives landmarks.
const BANDS: usize = 256;
/// The most landmarks of one image, and of one band.
const LANDMARKS: usize = 320;
const PER_BAND: usize = 32;

#[derive(Debug)]
struct Drape {
    image: Arc<Image>,
    space: Space,
    extent: DVec2,
    /// The shades at the north and south poles, where a whole row meets in a point.
    poles: [f64; 2],
}

impl Drape {
    fn shade(&self, foot: Foot) -> f64 {
        let size = DVec2::new(self.image.width as f64, self.image.height as f64);
        if self.space == Space::Flat {
            let share = (DVec2::new(foot.x, foot.z) / self.extent + 0.5).clamp(DVec2::ZERO, DVec2::ONE);
            return self.image.interpolate(share * (size - 1.0));
        }
        let [latitude, longitude] = self.space.coordinates(Point { foot, altitude: 0.0 });
        let at = DVec2::new(longitude / 360.0 + 1.5, 0.5 - latitude / 180.0) * size - 0.5;
        let row = at.y.clamp(0.0, size.y - 1.0);
        mix(self.image.interpolate(at.with_y(row)), self.poles[usize::from(at.y > row)], 2.0 * (at.y - row).abs())
    }

    /// The foot of a pixel's centre.
    fn foot(&self, column: usize, row: usize) -> Foot {
        let size = DVec2::new(self.image.width as f64, self.image.height as f64);
        let pixel = DVec2::new(column as f64, row as f64);
        if self.space == Space::Flat {
            return self.space.locate(((pixel / (size - 1.0).max(DVec2::ONE) - 0.5) * self.extent).into()).foot;
        }
        let share = (pixel + 0.5) / size - 0.5;
        self.space.locate([share.y * -180.0, share.x * 360.0]).foot
    }
}

/// Pixels that are evenly spread among all those of one band of shades.
#[derive(Clone, Default)]
struct Band {
    seen: usize,
    /// One pixel in `2^thinning` is kept.
    thinning: u32,
    pixels: Vec<[usize; 2]>,
}

impl Band {
    fn see(&mut self, pixel: [usize; 2]) {
        if self.seen.trailing_zeros() >= self.thinning {
            self.pixels.push(pixel);
            if self.pixels.len() > PER_BAND {
                self.pixels = self.pixels.iter().copied().step_by(2).collect();
                self.thinning += 1;
            }
        }
        self.seen += 1;
    }
}

impl SurfaceMap for Drape {
    fn sample(&self, feet: &[Foot], out: &mut [f32]) {
        for (&foot, out) in feet.iter().zip(out) {
            *out = (self.shade(foot) as f32).clamp(self.image.range.low, self.image.range.high);
        }
    }

    fn range(&self, _: usize) -> Interval {
        self.image.range
    }

    /// Pixels of every band of shades that it has, however rare.
    fn landmarks(&self) -> Vec<Foot> {
        let image = &self.image;
        let [low, high] = [image.range.low, image.range.high].map(f64::from);
        let per_shade = BANDS as f64 / (high - low);
        let mut bands = vec![Band::default(); BANDS];
        for row in 0..image.height {
            cancel::check();
            for column in 0..image.width {
                let band = ((image.shade(column, row) - low) * per_shade) as usize;
                bands[band.min(BANDS - 1)].see([column, row]);
            }
        }
        // The middle of a band's pixels comes first, since its first lies on a rim.
        let of_rank = |rank: usize| {
            let bands = bands.iter().map(|band| &band.pixels).filter(move |pixels| rank < pixels.len());
            bands.map(move |pixels| pixels[(rank + pixels.len() / 2) % pixels.len()])
        };
        (0..PER_BAND).flat_map(of_rank).take(LANDMARKS).map(|[column, row]| self.foot(column, row)).collect()
    }

    fn fingerprint(&self) -> u128 {
        Fingerprint::new("image", self.space)
            .with((self.image.hash, self.image.width))
            .numbers(self.extent.to_array())
            .finish()
    }
}

impl Image {
    /// The image as a surface field, in which black to white spans `range`.
    ///
    /// In a flat world it is centred on the origin, and `extent` is the metres, above 0, from the first pixel's centre
    /// to the last's along x and z. On a globe it is equirectangular, and covers all.
    pub fn field(self: Arc<Self>, graph: &mut Graph, extent: [f64; 2], [black, white]: [f32; 2]) -> Field {
        let poles = [0, self.height - 1].map(|row| self.row_mean(row));
        let map: Arc<dyn SurfaceMap> =
            Arc::new(Drape { image: self, space: graph.space(), extent: extent.into(), poles });
        let shade = graph.map(&map, 0);
        graph.mix(black, white, shade)
    }
}
