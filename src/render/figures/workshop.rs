//! The models that figures use, and the thread that prepares them so that no frame waits for it.

use super::model::FigureModel;
use super::poses::JointMatrix;
use super::{FigurePipelines, LIVE_BONES};
use crate::blueprint::{Model, Rig};
use crate::gpu::Gpu;
use crate::render::model_textures::ModelTextures;
use crossbeam_channel::{Receiver, Sender, unbounded};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use wgpu::BufferUsages;

/// A model is dropped when no figure has had it for this many frames.
const KEPT_FRAMES: u64 = 600;

/// The fingerprint of a model's rig, or else of its appearance. So one that a reload leaves as it was is kept.
type Key = u128;
type Request = (Key, Arc<Model>, Arc<FigurePipelines>);

struct Entry {
    /// `None` until it is ready.
    model: Option<Arc<FigureModel>>,
    last_frame: u64,
}

pub struct Workshop {
    /// The matrices of the figures that are posed in a frame. Every model binds it.
    pub live_poses: wgpu::Buffer,
    entries: FxHashMap<Key, Entry>,
    frame: u64,
    requests: Sender<Request>,
    results: Receiver<(Key, FigureModel)>,
    /// It comes after the channels, whose closing ends the thread.
    _thread: Joined,
}

/// Waits for a thread when it is dropped. Left to itself, this one might be closing the device as the program exits.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

impl Workshop {
    pub fn new(gpu: &Gpu) -> Self {
        let bytes = (LIVE_BONES * size_of::<JointMatrix>()) as u64;
        let live_poses = gpu.buffer("poses", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let (requests, inbox) = unbounded();
        let (outbox, results) = unbounded();
        let own_gpu = gpu.clone();
        let own_poses = live_poses.clone();
        // If the system has no thread to give, both channels close, and no figure is drawn.
        let thread = std::thread::Builder::new().name("figures".into());
        let thread = Joined(thread.spawn(move || work(&own_gpu, &own_poses, &inbox, &outbox)).ok());
        Self { live_poses, entries: FxHashMap::default(), frame: 0, requests, results, _thread: thread }
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.entries.retain(|_, entry| entry.model.is_none() || self.frame - entry.last_frame < KEPT_FRAMES);
    }

    /// A model as it is drawn, if that is ready. The first call asks for it.
    pub fn model(&mut self, model: &Arc<Model>, pipelines: &Arc<FigurePipelines>) -> Option<&Arc<FigureModel>> {
        let key = model.rig.as_ref().map_or(model.appearance.fingerprint, |rig| rig.fingerprint);
        let entry = self.entries.entry(key).or_insert_with(|| {
            _ = self.requests.send((key, model.clone(), pipelines.clone()));
            Entry { model: None, last_frame: 0 }
        });
        entry.last_frame = self.frame;
        entry.model.as_ref()
    }

    /// Takes in the models that are ready. Returns whether there were any.
    pub fn receive(&mut self) -> bool {
        let mut has_news = false;
        while let Ok(result) = self.results.try_recv() {
            self.take(result);
            has_news = true;
        }
        has_news
    }

    /// Waits for all that were asked for. Returns whether there were any.
    pub fn finish(&mut self) -> bool {
        let mut has_news = false;
        while self.entries.values().any(|entry| entry.model.is_none())
            && let Ok(result) = self.results.recv()
        {
            self.take(result);
            has_news = true;
        }
        has_news
    }

    fn take(&mut self, (key, model): (Key, FigureModel)) {
        self.entries.insert(key, Entry { model: Some(Arc::new(model)), last_frame: self.frame });
    }
}

fn work(gpu: &Gpu, live_poses: &wgpu::Buffer, inbox: &Receiver<Request>, outbox: &Sender<(Key, FigureModel)>) {
    let mut textures = ModelTextures::new(gpu);
    for (key, model, pipelines) in inbox {
        // A software adapter compiles a pipeline at its first draw in any case.
        if !gpu.is_software() {
            pipelines.compile();
        }
        textures.sweep();
        let rig = model.rig.clone().unwrap_or_else(|| Arc::new(Rig::still(&model.appearance)));
        if outbox.send((key, FigureModel::new(gpu, rig, &mut textures, live_poses))).is_err() {
            return;
        }
    }
}
