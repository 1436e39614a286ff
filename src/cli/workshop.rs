//! What any picture needs besides the village: the looks, the figure and a graphics adapter.

use std::thread::JoinHandle;

use bevy::{prelude::*, render::settings::WgpuSettings, tasks::block_on};

use super::failure::Failure;
use crate::run::Run;
use crate::view::{
    Adapter, Looks, LooksError, Quality, Setting, animals::Bestiary, figure::Figure,
};

/// Reads the looks and sculpts the figure while the model is set up, which leaves cores idle.
pub struct Workshop(JoinHandle<Result<(Looks, Bestiary, Figure), LooksError>>);

impl Workshop {
    pub fn start() -> Self {
        Self(std::thread::spawn(|| {
            Ok((Looks::built_in()?, Bestiary::built_in()?, Figure::built_in()?))
        }))
    }

    /// With no `quality`, the one that suits the adapter.
    pub fn finish(self, run: Run, quality: Option<Quality>) -> Result<Setting, Failure> {
        let adapter = find_adapter()?;
        let made = self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let (looks, bestiary, figure) = made.map_err(Failure::running)?;
        let quality = quality.unwrap_or(adapter.suited_quality());
        Ok(Setting { run, looks, figure, bestiary, adapter, quality })
    }
}

/// Asks for the adapter that Bevy will ask for, because Bevy panics when there is none.
fn find_adapter() -> Result<Adapter, Failure> {
    let settings = WgpuSettings::default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: settings.backends.unwrap_or_default(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options =
        wgpu::RequestAdapterOptions { power_preference: settings.power_preference, ..default() };
    let adapter = block_on(instance.request_adapter(&options)).map_err(|_| {
        Failure::running(
            "no graphics adapter was found. Install your graphics card's driver, or a software one \
             (on Debian and Ubuntu: `sudo apt install mesa-vulkan-drivers`). `ubaid simulate` needs neither.",
        )
    })?;
    Ok(match adapter.get_info().device_type {
        wgpu::DeviceType::Cpu => Adapter::Software,
        wgpu::DeviceType::DiscreteGpu => Adapter::Discrete,
        _ => Adapter::Integrated,
    })
}
