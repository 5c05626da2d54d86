//! The compute shaders, which are compiled once and serve every world.

use super::batch::NO_MATERIAL;
use super::{Gpu, code};
use crate::mesh::march::CASES;
use wgpu::ComputePipeline;
use wgpu::util::DeviceExt;

const SOURCES: [&str; 6] = [
    include_str!("../../shaders/compute/math.wgsl"),
    include_str!("../../shaders/compute/noise.wgsl"),
    include_str!("../../shaders/compute/tape.wgsl"),
    include_str!("../../shaders/compute/batch.wgsl"),
    include_str!("../../shaders/compute/march.wgsl"),
    include_str!("../../shaders/compute/vertex.wgsl"),
];

/// Whether each of the shaders' buffers is only read.
const READ_ONLY: [bool; 8] = [true, true, true, false, false, false, false, true];

pub struct Kernels {
    pub layout: wgpu::BindGroupLayout,
    /// The table of marching cubes.
    pub cases: wgpu::Buffer,
    pub sample_densities: ComputePipeline,
    pub apply_transforms: ComputePipeline,
    pub find_signs: ComputePipeline,
    pub allot: ComputePipeline,
    pub connect: ComputePipeline,
    pub paint_vertices: ComputePipeline,
}

impl Kernels {
    pub fn new(Gpu { device, .. }: &Gpu) -> Self {
        let text = format!("{} const NO_MATERIAL = {NO_MATERIAL}u;\n{}", code::wgsl(), SOURCES.concat());
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("shaders/compute"), source });
        let entry = |(binding, read_only)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..).zip(READ_ONLY).map(entry).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let groups =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let groups = device.create_pipeline_layout(&groups);
        let compile = |name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&groups),
                module: &module,
                entry_point: Some(name),
                // A tape writes each register before it uses its value.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        let cases: Vec<u8> = CASES.iter().flat_map(|case| case.edges.into_iter().chain([case.length])).collect();
        let cases =
            wgpu::util::BufferInitDescriptor { label: None, contents: &cases, usage: wgpu::BufferUsages::STORAGE };
        Self {
            cases: device.create_buffer_init(&cases),
            sample_densities: compile("sample_densities"),
            apply_transforms: compile("apply_transforms"),
            find_signs: compile("find_signs"),
            allot: compile("allot"),
            connect: compile("connect"),
            paint_vertices: compile("paint_vertices"),
            layout,
        }
    }
}
