//! Draws the village with no window, one frame at a time.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, channel},
    },
    time::{Duration, Instant},
};

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    asset::RenderAssetUsages,
    camera::RenderTarget,
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{
            CachedPipelineState, Extent3d, PipelineCache, PollType, TextureDimension,
            TextureFormat, TextureUsages,
        },
        renderer::{RenderDevice, RenderQueue},
        view::screenshot::{CapturedScreenshots, Screenshot},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use image::RgbImage;
use wgpu::SubmissionIndex;

use super::{CaptureError, to_picture};
use crate::view::{self, Pace, Spectacle};

/// Frames in a row with no shader left to compile, after which the picture is whole.
const SETTLED_FRAMES: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(120);
/// Real time that passes in a frame of warming up, so that a panel finishes fading in.
const WARM_UP_STEP: Duration = Duration::from_millis(200);

/// An app with the engine's plugins and no window, and the image for it to draw into.
pub fn windowless(size: UVec2) -> (App, Handle<Image>) {
    let mut app = App::new();
    app.add_plugins(
        view::engine_plugins()
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>(),
    );
    let mut image = Image::new_uninit(
        Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    (app, target)
}

pub struct Studio {
    app: App,
    target: Handle<Image>,
    /// The pictures that were asked for, oldest first, and those of them that have come.
    ordered: VecDeque<Entity>,
    arrived: EntityHashMap<Image>,
    deliveries: Arc<Mutex<Receiver<(Entity, Image)>>>,
    is_overlapped: bool,
    /// The device's work as it stood after the last update.
    submitted: Option<SubmissionIndex>,
}

impl Studio {
    /// Returns once the first frame would be complete, with the village's clock untouched.
    /// `overlay` may add a panel or a tour.
    pub fn open(
        spectacle: impl Spectacle,
        size: UVec2,
        overlay: impl FnOnce(&mut App),
    ) -> Result<Self, CaptureError> {
        let (mut app, target) = windowless(size);
        spectacle.install(&mut app, RenderTarget::Image(target.clone().into()));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(WARM_UP_STEP));
        app.world_mut().resource_mut::<Pace>().fixed = Some(0.0);
        overlay(&mut app);
        app.finish();
        app.cleanup();

        // Taking pictures from the renderer's channel spares drawing more frames until they come.
        let mut captured = app.world_mut().resource_mut::<CapturedScreenshots>();
        let deliveries = std::mem::replace(&mut captured.0, Arc::new(Mutex::new(channel().1)));
        let mut studio = Self {
            app,
            target,
            ordered: default(),
            arrived: default(),
            deliveries,
            is_overlapped: false,
            submitted: None,
        };
        studio.warm_up(SETTLED_FRAMES)?;
        Ok(studio)
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// From now on each frame is drawn while the next is updated, as in a window. After this,
    /// nothing more can be settled.
    pub fn overlap_frames(&mut self) {
        self.is_overlapped = true;
        PipelinedRenderingPlugin.build(&mut self.app);
        PipelinedRenderingPlugin.cleanup(&mut self.app);
    }

    /// Draws a frame, `seconds` after the last, without fetching its picture.
    pub fn rehearse(&mut self, seconds: f64) -> Result<(), CaptureError> {
        let world = self.app.world_mut();
        world.resource_mut::<Pace>().fixed = Some(seconds);
        world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.update()
    }

    /// Runs the village on by `seconds` on screen, and draws it.
    pub fn frame(&mut self, seconds: f64) -> Result<RgbImage, CaptureError> {
        self.order(seconds)?;
        self.collect()
    }

    /// The same, but the picture is left to be collected while later ones are drawn.
    pub fn order(&mut self, seconds: f64) -> Result<(), CaptureError> {
        let request = self.app.world_mut().spawn(Screenshot::image(self.target.clone())).id();
        self.ordered.push_back(request);
        self.rehearse(seconds)
    }

    /// Waits for the oldest picture that was ordered.
    pub fn collect(&mut self) -> Result<RgbImage, CaptureError> {
        let started = Instant::now();
        while let Some(&request) = self.ordered.front()
            && started.elapsed() < PATIENCE
        {
            if let Some(image) = self.arrived.remove(&request) {
                self.ordered.pop_front();
                self.app.world_mut().despawn(request);
                return to_picture(image);
            }
            self.poll(PollType::Poll)?;
            let deliveries = self.deliveries.lock().ok();
            self.arrived.extend(
                deliveries.and_then(|them| them.recv_timeout(Duration::from_millis(1)).ok()),
            );
        }
        Err(CaptureError::Renderer("no picture came back".into()))
    }

    /// Draws what has just been added, until it would be complete.
    pub fn settle(&mut self) -> Result<(), CaptureError> {
        self.warm_up(1)
    }

    fn warm_up(&mut self, frames: u32) -> Result<(), CaptureError> {
        let started = Instant::now();
        let mut settled = 0;
        while settled < frames {
            self.update()?;
            let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            settled = if cache.waiting_pipelines().next().is_none() { settled + 1 } else { 0 };
            let failure = cache.pipelines().find_map(|pipeline| match &pipeline.state {
                CachedPipelineState::Err(error) if settled > 0 => Some(error.to_string()),
                _ => None,
            });
            if let Some(failure) = failure {
                return Err(CaptureError::Renderer(failure));
            }
            if started.elapsed() > PATIENCE {
                return Err(CaptureError::Renderer("its shaders did not compile in time".into()));
            }
        }
        Ok(())
    }

    fn update(&mut self) -> Result<(), CaptureError> {
        self.app.update();
        if self.app.should_exit().is_some() {
            return Err(CaptureError::Renderer("the graphics driver reported an error".into()));
        }
        // As behind a window, the device may be a frame behind and no more.
        let latest = self.app.world().resource::<RenderQueue>().submit([]);
        let before = self.submitted.replace(latest).filter(|_| self.is_overlapped);
        self.poll(PollType::Wait { submission_index: before, timeout: None })
    }

    fn poll(&self, how: PollType) -> Result<(), CaptureError> {
        let device = self.app.world().resource::<RenderDevice>().wgpu_device();
        match device.poll(how) {
            Ok(_) => Ok(()),
            Err(error) => Err(CaptureError::Renderer(error.to_string())),
        }
    }
}
