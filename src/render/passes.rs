//! The passes of one frame, in order.

use super::arena::Arena;
use super::bindings::{Bindings, FRUSTUM_STRIDE};
use super::draws::{DrawList, Draws};
use super::figures::FigureDraws;
use super::pipelines::{Pipeline, Pipelines};
use super::preset::Preset;
use super::shelter::SKY_VIEWS;
use super::targets::Targets;
use wgpu::{BindGroup, CommandEncoder, LoadOp, RenderPass, StoreOp, TextureView};

/// Mirrors `LOOP_LINES` in shaders/render/brush.wgsl.
const BRUSH_VERTICES: u32 = 6 * 48 * 2;
const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::BLACK);

pub struct Passes<'a> {
    pub preset: &'a Preset,
    pub bindings: &'a Bindings,
    pub pipelines: &'a Pipelines,
    pub targets: &'a Targets,
    pub arena: &'a Arena,
    pub draws: &'a Draws,
    pub arguments: Option<&'a wgpu::Buffer>,
    pub detail: &'a BindGroup,
    pub brush: bool,
    pub ghosts: &'a DrawList,
    pub figures: &'a FigureDraws,
}

impl Passes<'_> {
    pub fn record(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        let Self { targets, pipelines, .. } = self;
        let wet = self.draws.wet().iter().any(|list| !list.is_empty());
        let occluded = self.preset.occlusion_taps > 0;
        self.shadows(encoder);
        self.cover(encoder);
        self.opaque(encoder, wet);
        if wet || occluded {
            self.screen(encoder, &pipelines.distance, &targets.depth.as_input, &targets.distance, CLEAR);
        }
        if occluded {
            let noisy = &targets.noisy_occlusion;
            self.screen(encoder, &pipelines.occlusion, &targets.solid.as_input, &noisy.view, CLEAR);
            self.screen(encoder, &pipelines.occlusion_blur, &noisy.as_input, &targets.occlusion, CLEAR);
        }
        if wet {
            self.water(encoder);
        }
        if self.preset.bloom {
            self.bloom(encoder, if wet { &targets.whole.as_input } else { &targets.solid.as_input });
        }
        self.screen(encoder, &pipelines.finish, &targets.finish[usize::from(wet)], target, CLEAR);
    }

    fn shadows(&self, encoder: &mut CommandEncoder) {
        let maps = self.bindings.shadows.layers.iter().chain(&self.bindings.sky_maps.layers);
        for (frustum, (map, opaque)) in (1..).zip(maps.zip(&self.draws.opaque[1..])) {
            let mut pass = begin(encoder, None, Some((map, LoadOp::Clear(0.0))));
            pass.set_bind_group(0, &self.bindings.frame, &[frustum * FRUSTUM_STRIDE, 0]);
            self.draw(&mut pass, &self.pipelines.ground_shadow, &opaque.ground);
            opaque.objects.record(&mut pass, &self.pipelines.object_shadow, self.arena, self.arguments);
            self.figures.record(&mut pass, &self.pipelines.figures.shadow, frustum as usize);
        }
    }

    /// It is seldom drawn, so its draws are not among the indirect ones.
    fn cover(&self, encoder: &mut CommandEncoder) {
        let Some(cover) = &self.draws.precipitation.cover else { return };
        let mut pass = begin(encoder, None, Some((&self.bindings.sky_maps.layers[SKY_VIEWS], LoadOp::Clear(0.0))));
        pass.set_bind_group(0, &self.bindings.frame, &[cover.frustum * FRUSTUM_STRIDE, 0]);
        cover.opaque.ground.record(&mut pass, &self.pipelines.ground_shadow, self.arena, None);
        cover.flowing_water.record(&mut pass, &self.pipelines.flowing_water_shadow, self.arena, None);
        cover.opaque.objects.record(&mut pass, &self.pipelines.object_shadow, self.arena, None);
    }

    /// `wet` is whether a pass for water follows.
    fn opaque(&self, encoder: &mut CommandEncoder, wet: bool) {
        let mut pass = self.scene(encoder, &self.targets.solid.view, CLEAR, LoadOp::Clear(0.0));
        self.draw(&mut pass, &self.pipelines.ground, &self.draws.opaque[0].ground);
        self.draws.opaque[0].objects.record(&mut pass, &self.pipelines.object, self.arena, self.arguments);
        self.figures.record(&mut pass, &self.pipelines.figures.lit, 0);
        for (band, opaque) in &self.draws.fading {
            pass.set_bind_group(0, &self.bindings.frame, &[0, band.index() as u32 * FRUSTUM_STRIDE]);
            self.draw(&mut pass, &self.pipelines.fading_ground, &opaque.ground);
            opaque.objects.record(&mut pass, &self.pipelines.fading_object, self.arena, self.arguments);
        }
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        self.draw(&mut pass, &self.pipelines.night_light, &self.draws.night_lights);
        if self.brush {
            pass.set_pipeline(&self.pipelines.brush);
            pass.draw(0..BRUSH_VERTICES, 0..1);
        }
        if !wet {
            self.draw_veils(&mut pass);
        }
    }

    fn water(&self, encoder: &mut CommandEncoder) {
        let Targets { solid, whole, multisampled, .. } = self.targets;
        if multisampled.is_none() {
            self.screen(encoder, &self.pipelines.copy, &solid.as_input, &whole.view, CLEAR);
        }
        let mut pass = self.scene(encoder, &whole.view, LoadOp::Load, LoadOp::Load);
        pass.set_bind_group(2, &solid.as_input, &[]);
        self.draw(&mut pass, &self.pipelines.water_on_ground, &self.draws.wet_ground);
        self.draw(&mut pass, &self.pipelines.water, &self.draws.water);
        self.draw(&mut pass, &self.pipelines.flowing_water, &self.draws.flowing_water);
        self.draw(&mut pass, &self.pipelines.spray, &self.draws.spray);
        self.draw_veils(&mut pass);
    }

    /// Ghosts, rain and snow write no depth, so they come last: water would cover them.
    fn draw_veils(&self, pass: &mut RenderPass) {
        self.ghosts.record(pass, &self.pipelines.ghost, self.arena, None);
        for (kind, count) in (0..).zip(self.draws.precipitation.counts).filter(|&(_, count)| count > 0) {
            pass.set_pipeline(&self.pipelines.particle);
            pass.draw(0..6 * count, kind..kind + 1);
        }
    }

    /// Blurs the picture down to a few pixels, then adds each size back onto the one above.
    fn bloom(&self, encoder: &mut CommandEncoder, picture: &BindGroup) {
        let sizes = &self.targets.bloom;
        self.screen(encoder, &self.pipelines.bloom_start, picture, &sizes[0].view, CLEAR);
        for pair in sizes.windows(2) {
            self.screen(encoder, &self.pipelines.bloom_down, &pair[0].as_input, &pair[1].view, CLEAR);
        }
        for pair in sizes.windows(2).rev() {
            self.screen(encoder, &self.pipelines.bloom_up, &pair[1].as_input, &pair[0].view, LoadOp::Load);
        }
    }

    /// A pass over the scene, as the eye sees it, that ends up in `picture`.
    fn scene<'e>(
        &self,
        encoder: &'e mut CommandEncoder,
        picture: &TextureView,
        color: LoadOp<wgpu::Color>,
        depth: LoadOp<f32>,
    ) -> RenderPass<'e> {
        let attachment = match &self.targets.multisampled {
            Some(samples) => attach(samples, Some(picture), color),
            None => attach(picture, None, color),
        };
        self.bound(begin(encoder, Some(attachment), Some((&self.targets.depth.view, depth))))
    }

    /// A pass that shades every pixel of `target` once.
    fn screen(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &Pipeline,
        inputs: &BindGroup,
        target: &TextureView,
        load: LoadOp<wgpu::Color>,
    ) {
        let mut pass = self.bound(begin(encoder, Some(attach(target, None, load)), None));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(2, inputs, &[]);
        pass.draw(0..3, 0..1);
    }

    fn bound<'e>(&self, mut pass: RenderPass<'e>) -> RenderPass<'e> {
        pass.set_bind_group(0, &self.bindings.frame, &[0, 0]);
        pass.set_bind_group(1, &self.bindings.shadows.group, &[]);
        pass.set_bind_group(3, self.detail, &[]);
        pass
    }

    fn draw(&self, pass: &mut RenderPass, pipeline: &Pipeline, list: &DrawList) {
        list.record(pass, pipeline, self.arena, self.arguments);
    }
}

fn attach<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'a> {
    let ops = wgpu::Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops }
}

fn begin<'e>(
    encoder: &'e mut CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> RenderPass<'e> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
