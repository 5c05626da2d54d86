use super::*;
use crate::gpu::Gpu;
use crate::stream::Quality;
use glam::DVec3;

#[test]
#[ignore = "needs a graphics adapter"]
fn every_quality_draws_the_sky() {
    let gpu = Gpu::open().unwrap();
    let mut renderer = Renderer::new(&gpu, Renderer::PICTURE_FORMAT, Quality::Low);
    let view = View::new(Camera::new(DVec3::ZERO, DVec3::new(0.0, 0.3, -1.0), DVec3::Y), Default::default(), 2000.0);
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        renderer.set_quality(quality);
        let pixels = renderer.picture(&view, [33, 17]).unwrap_or_else(|error| panic!("{error}"));
        assert!(pixels.chunks(4).all(|pixel| pixel[2] > 150 && pixel[2] >= pixel[0] && pixel[3] == 255));
    }
}
