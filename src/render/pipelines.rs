//! The shaders, compiled for each kind of draw.

use super::bindings::Layouts;
use super::figures::{FIGURE_INSTANCES, FIGURE_VERTICES, FigureLayouts, FigurePipelines};
use super::flowing::FLOW_VERTICES;
use super::instance::Instance;
use super::model_draws::ModelPipelines;
use super::model_textures::ModelLayouts;
use super::model_vertices::{IMPOSTOR_VERTICES, TEXTURED_VERTICES};
use super::night_lights::NIGHT_VERTICES;
use super::preset::Preset;
use super::targets::{DEPTH, DISTANCE, LIGHT, OCCLUSION};
use crate::mesh::Vertex;
use std::sync::{Arc, LazyLock};
use wgpu::{BindGroupLayout, RenderPipeline, TextureFormat};

/// A pipeline that may wait for its first use to be compiled.
pub type Pipeline = LazyLock<RenderPipeline, Box<dyn FnOnce() -> RenderPipeline + Send>>;

/// What compiles pipelines, and when.
#[derive(Clone)]
pub struct Compiler {
    pub device: wgpu::Device,
    pub module: wgpu::ShaderModule,
    /// Whether each waits for its first use. That stalls a frame, but spares those that a world never draws with.
    pub is_lazy: bool,
}

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &Instance::ATTRIBUTES,
    }),
];

pub struct Pipelines {
    pub ground_shadow: Pipeline,
    /// For the cover map.
    pub flowing_water_shadow: Pipeline,
    pub object_shadow: ModelPipelines,
    pub ground: Pipeline,
    pub object: ModelPipelines,
    /// The same two for pieces that are fading. Dropping pixels defeats the early depth test, so no others do it.
    pub fading_ground: Pipeline,
    pub fading_object: ModelPipelines,
    pub figures: Arc<FigurePipelines>,
    pub sky: Pipeline,
    pub water: Pipeline,
    pub flowing_water: Pipeline,
    pub spray: Pipeline,
    /// Water that the detail map has, where the ground's mesh is too coarse to dip under it.
    pub water_on_ground: Pipeline,
    pub brush: Pipeline,
    pub ghost: Pipeline,
    pub night_light: Pipeline,
    pub particle: Pipeline,
    pub distance: Pipeline,
    pub occlusion: Pipeline,
    pub occlusion_blur: Pipeline,
    pub bloom_start: Pipeline,
    pub bloom_down: Pipeline,
    pub bloom_up: Pipeline,
    pub finish: Pipeline,
    /// Copies the opaque picture to the target that water is drawn on. With MSAA, water is drawn on the samples
    /// instead.
    pub copy: Pipeline,
}

/// How one pipeline differs from another.
#[derive(Clone, Copy)]
struct PipelineDesc<'a> {
    groups: &'a [Option<&'a BindGroupLayout>],
    vertex: &'static str,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'static>>],
    primitive: wgpu::PrimitiveState,
    /// The entry point, and what it draws to.
    fragment: Option<(&'static str, TextureFormat)>,
    blend: Option<wgpu::BlendState>,
    depth: Option<wgpu::DepthBiasState>,
    samples: u32,
    fades: bool,
}

impl PipelineDesc<'_> {
    fn compile(self, compiler: &Compiler) -> Pipeline {
        let Self { groups, vertex, buffers, primitive, fragment, blend, depth, samples, fades } = self;
        let Compiler { device, module, is_lazy } = compiler.clone();
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: groups, immediate_size: 0 };
        let layout = device.create_pipeline_layout(&layout);
        let buffers = buffers.to_vec();
        let format = fragment.map(|(_, format)| format).filter(|&format| format != DEPTH);
        let target = format.map(|format| wgpu::ColorTargetState { blend, ..format.into() });
        let constants = [("FADES", f64::from(fades))];
        let create = move || {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment.map_or(vertex, |(entry, _)| entry)),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                primitive,
                depth_stencil: depth.map(|bias| wgpu::DepthStencilState {
                    format: DEPTH,
                    // What is blended hides nothing.
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias,
                }),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                fragment: fragment.map(|(entry, _)| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &constants,
                        ..Default::default()
                    },
                    targets: if target.is_some() { std::slice::from_ref(&target) } else { &[] },
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let pipeline = Pipeline::new(Box::new(create));
        if !is_lazy {
            LazyLock::force(&pipeline);
        }
        pipeline
    }

    /// The pipeline for plain models, and its variants for textured ones and for impostors, which add a group 2. Each
    /// variant has its vertex and its fragment entry point.
    fn compile_models(self, compiler: &Compiler, entries: [[&'static str; 2]; 2]) -> ModelPipelines {
        let layouts = ModelLayouts::new(&compiler.device);
        let variant = |[vertex, fragment]: [&'static str; 2], layout: &BindGroupLayout, vertices| {
            let mut groups = self.groups.to_vec();
            groups.resize(groups.len().max(3), None);
            groups[2] = Some(layout);
            let buffers = [Some(vertices), self.buffers[1].clone()];
            let fragment = Some((fragment, self.fragment.map_or(DEPTH, |(_, format)| format)));
            PipelineDesc { groups: &groups, vertex, buffers: &buffers, fragment, ..self }.compile(compiler)
        };
        ModelPipelines {
            plain: self.compile(compiler),
            textured: variant(entries[0], &layouts.texture, TEXTURED_VERTICES),
            impostor: variant(entries[1], &layouts.impostors, IMPOSTOR_VERTICES),
        }
    }

    /// The pipeline for figures with no texture, and its variant for those with one, which has these two entry points.
    /// They wait for their first use, since many worlds have no creatures.
    fn compile_figures(self, compiler: &Compiler, [vertex, fragment]: [&'static str; 2]) -> [Pipeline; 2] {
        let compiler = Compiler { is_lazy: true, ..compiler.clone() };
        let FigureLayouts(layouts) = FigureLayouts::new(&compiler.device);
        let fragment = Some((fragment, self.fragment.map_or(DEPTH, |(_, format)| format)));
        [(self, &layouts[0]), (Self { vertex, fragment, ..self }, &layouts[1])].map(|(desc, layout)| {
            let mut groups = self.groups.to_vec();
            groups.resize(groups.len().max(3), None);
            groups[2] = Some(layout);
            let buffers = [Some(FIGURE_VERTICES), Some(FIGURE_INSTANCES)];
            PipelineDesc { groups: &groups, buffers: &buffers, ..desc }.compile(&compiler)
        })
    }
}

impl Pipelines {
    /// `format` is that of the finished picture.
    pub fn new(compiler: &Compiler, layouts: &Layouts, preset: &Preset, format: TextureFormat) -> Self {
        let all = [&layouts.frame, &layouts.shadows, &layouts.inputs, &layouts.detail].map(Some);
        let without_inputs = [all[0], all[1], None, all[3]];
        let both_sides = wgpu::PrimitiveState::default();
        let screen = |entry, format| PipelineDesc {
            groups: &all,
            vertex: "whole_screen",
            buffers: &[],
            primitive: both_sides,
            fragment: Some((entry, format)),
            blend: None,
            depth: None,
            samples: 1,
            fades: false,
        };
        let scene = |vertex, entry| PipelineDesc {
            groups: &without_inputs,
            vertex,
            buffers: &MESH_BUFFERS,
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..both_sides },
            depth: Some(Default::default()),
            samples: preset.samples,
            ..screen(entry, LIGHT)
        };
        let shadow = |vertex| PipelineDesc {
            groups: &all[..1],
            primitive: both_sides,
            fragment: None,
            depth: Some(wgpu::DepthBiasState { constant: 0, slope_scale: -1.0, clamp: 0.0 }),
            samples: 1,
            ..scene(vertex, "")
        };
        let lines = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::LineList, ..both_sides };
        let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let blur = screen("bloom_blur_fragment", LIGHT);
        let depth_groups = [all[0], all[1], Some(&layouts.depth), all[3]];
        let compile = |desc: PipelineDesc| desc.compile(compiler);
        let objects = |fades| {
            let entries = [["textured_vertex", "textured_fragment"], ["impostor_vertex", "impostor_fragment"]];
            PipelineDesc { fades, ..scene("object_vertex", "object_fragment") }.compile_models(compiler, entries)
        };
        let water = |vertex, entry| PipelineDesc { groups: &all, primitive: both_sides, ..scene(vertex, entry) };
        let flow_buffers = [Some(FLOW_VERTICES), MESH_BUFFERS[1].clone()];
        let flowing = |vertex, entry| PipelineDesc { buffers: &flow_buffers, ..water(vertex, entry) };
        let keep = wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Zero, ..add };
        let veil = wgpu::BlendState { alpha: keep, ..wgpu::BlendState::ALPHA_BLENDING };
        Self {
            ground_shadow: compile(shadow("ground_shadow")),
            flowing_water_shadow: compile(PipelineDesc { buffers: &flow_buffers, ..shadow("ground_shadow") }),
            object_shadow: shadow("object_shadow").compile_models(
                compiler,
                [["textured_shadow", "textured_shadow_fragment"], ["impostor_shadow", "impostor_shadow_fragment"]],
            ),
            ground: compile(scene("ground_vertex", "ground_fragment")),
            object: objects(false),
            fading_ground: compile(PipelineDesc { fades: true, ..scene("ground_vertex", "ground_fragment") }),
            fading_object: objects(true),
            figures: Arc::new(FigurePipelines {
                lit: scene("figure_vertex", "object_fragment")
                    .compile_figures(compiler, ["textured_figure_vertex", "textured_fragment"]),
                shadow: shadow("figure_shadow")
                    .compile_figures(compiler, ["figure_shadow", "textured_shadow_fragment"]),
            }),
            sky: compile(PipelineDesc { buffers: &[], primitive: both_sides, ..scene("whole_screen", "sky_fragment") }),
            water: compile(water("water_vertex", "water_fragment")),
            flowing_water: compile(flowing("flowing_vertex", "flowing_fragment")),
            spray: compile(PipelineDesc { blend: Some(veil), ..flowing("spray_vertex", "spray_fragment") }),
            water_on_ground: compile(PipelineDesc {
                groups: &all,
                ..scene("ground_vertex", "water_on_ground_fragment")
            }),
            brush: compile(PipelineDesc { buffers: &[], primitive: lines, ..scene("brush_vertex", "brush_fragment") }),
            ghost: compile(PipelineDesc {
                blend: Some(veil),
                // Towards the eye, so that a ghost shows on an object that stands in its very place.
                depth: Some(wgpu::DepthBiasState { constant: 256, slope_scale: 1.0, clamp: 0.0 }),
                ..scene("object_vertex", "ghost_fragment")
            }),
            night_light: compile(PipelineDesc {
                buffers: &[Some(NIGHT_VERTICES), MESH_BUFFERS[1].clone()],
                blend: Some(veil),
                ..scene("night_vertex", "night_fragment")
            }),
            particle: compile(PipelineDesc {
                buffers: &[],
                primitive: both_sides,
                blend: Some(veil),
                ..scene("particle_vertex", "particle_fragment")
            }),
            distance: compile(PipelineDesc { groups: &depth_groups, ..screen("distance_fragment", DISTANCE) }),
            occlusion: compile(screen("occlusion_fragment", OCCLUSION)),
            occlusion_blur: compile(screen("occlusion_blur_fragment", OCCLUSION)),
            bloom_start: compile(screen("bloom_start_fragment", LIGHT)),
            bloom_down: compile(blur),
            bloom_up: compile(PipelineDesc { blend: Some(wgpu::BlendState { color: add, alpha: add }), ..blur }),
            finish: compile(screen("finish_fragment", format)),
            copy: compile(screen("copy_fragment", LIGHT)),
        }
    }
}
