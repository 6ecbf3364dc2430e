//! Finding platforms and devices, and choosing among them.

use super::description::{Device, Rank};
use super::platform::Platform;
use crate::cl::driver::{Error, Result, info, list_handles, prepare_process, refuse_after_fork, sys::*};
use crate::os;
use crate::types::excerpt;
use once_cell::unsync::OnceCell;
use std::rc::Rc;

const INSTALL_ADVICE: &str = "install your GPU's OpenCL driver (Debian and Ubuntu: nvidia-opencl-icd, \
    intel-opencl-icd, or for AMD mesa-opencl-icd 23.1 or newer), or pocl-opencl-icd to run on the CPU";

/// All platforms and their root devices, which each thread lists once.
struct Discovery {
    platforms: Vec<Rc<Platform>>,
    devices: Vec<Rc<Device>>,
}

impl Discovery {
    /// Returns the devices of a platform that have one of the `CL_DEVICE_TYPE_*` bits in `kinds`.
    fn devices_on(&self, platform: &Rc<Platform>, kinds: u64) -> Vec<Rc<Device>> {
        let all: Vec<_> = self.devices.iter().filter(|device| Rc::ptr_eq(&device.platform, platform)).collect();
        // Not every driver names a default device. Then its first one serves.
        let default_index = all.iter().position(|device| device.kind & CL_DEVICE_TYPE_DEFAULT != 0).unwrap_or(0);
        let wants_default = kinds & CL_DEVICE_TYPE_DEFAULT != 0;
        let mut devices = Vec::new();
        for (index, device) in all.into_iter().enumerate() {
            if device.kind & kinds != 0 || (wants_default && index == default_index) {
                devices.push(device.clone());
            }
        }
        devices
    }
}

thread_local! {
    static DISCOVERY: OnceCell<Rc<Discovery>> = const { OnceCell::new() };
}

/// Asks the loader for all platforms and devices.
fn discover() -> Result<Rc<Discovery>> {
    // Drivers start up on their first call, and not all of them survive two threads doing so at once.
    static STARTING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _guard = STARTING.lock();
    // SAFETY: `list_handles` passes room for `count` handles.
    let found = list_handles(|count, handles, found| unsafe { call!(clGetPlatformIDs(count, handles, found)) });
    let raws = match found {
        Ok(raws) if !raws.is_empty() => raws,
        Err(error) if error.code() != CL_PLATFORM_NOT_FOUND_KHR => return Err(error),
        _ => {
            let detail = format!("no OpenCL driver was found; {INSTALL_ADVICE}");
            return Err(Error::failed("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, detail));
        }
    };
    let mut discovery = Discovery { platforms: Vec::new(), devices: Vec::new() };
    for raw in raws {
        let name = info::text(info_getter!(clGetPlatformInfo(raw)), CL_PLATFORM_NAME).unwrap_or_default();
        let platform = Rc::new(Platform { raw, name });
        // SAFETY: as above, on a platform that the loader listed.
        let devices = list_handles(|count, handles, found| unsafe {
            call!(clGetDeviceIDs(raw, CL_DEVICE_TYPE_ALL, count, handles, found))
        });
        for device in devices.unwrap_or_default() {
            discovery.devices.push(Device::root(&platform, device));
        }
        discovery.platforms.push(platform);
    }
    Ok(Rc::new(discovery))
}

/// Returns this thread's platforms and devices. The first call opens the drivers.
fn discovery() -> Result<Rc<Discovery>> {
    refuse_after_fork("clGetPlatformIDs")?;
    prepare_process();
    DISCOVERY.with(|cell| cell.get_or_try_init(|| os::on_large_stack(discover)).cloned())
}

impl Platform {
    /// Implements `clGetPlatformIDs`. The error for no driver says what to install.
    pub fn all() -> Result<Vec<Rc<Self>>> {
        Ok(discovery()?.platforms.clone())
    }
}

impl Device {
    /// Returns every platform's devices. Where no loader or driver is installed, the list is empty and there is no
    /// error.
    pub fn all() -> Result<Vec<Rc<Self>>> {
        refuse_after_fork("clGetDeviceIDs")?;
        Ok(discovery().map(|found| found.devices.clone()).unwrap_or_default())
    }

    /// Returns the device that `selector`, the value of `opencl.device`, asks for.
    ///
    /// An empty selector gives the best device. "gpu", "cpu" and "accelerator" give the first of that type. Any other
    /// text is looked for in the name of the device, its board, its vendor and its platform, in that order. An outdated
    /// device never comes before another that matches.
    pub fn choose(selector: &[u8]) -> Result<Rc<Self>> {
        // This explains what to install if there is no device at all.
        Self::of_type(None, CL_DEVICE_TYPE_ALL)?;
        let devices = Self::all()?;
        let text = String::from_utf8_lossy(selector).trim().to_lowercase();
        let matching = devices.iter().filter(|device| device.match_order(&text).is_some());
        if let Some(best) = matching.min_by_key(|device| (device.is_outdated, device.match_order(&text))) {
            return Ok(best.clone());
        }
        let mut known = Vec::new();
        for device in &devices {
            known.push(format!("{} ({}, {})", device.name, device.kind_name(), device.platform.name));
        }
        let wanted = excerpt(selector);
        let detail = format!("opencl.device or OPENCL_DEVICE asks for {wanted}; the devices are {}", known.join(", "));
        Err(Error::failed("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, detail))
    }

    /// Returns how well the device matches a selector in lower case: lower is better, and `None` is no match.
    fn match_order(&self, selector: &str) -> Option<usize> {
        match selector {
            "" => Some(self.rank() as usize),
            "gpu" | "cpu" | "accelerator" => (self.kind_name() == selector).then_some(0),
            _ => self.names.iter().position(|name| name.contains(selector)),
        }
    }

    /// Returns the devices of a type on `platform`, or else on the platform that has the best of them.
    pub fn of_type(platform: Option<&Rc<Platform>>, kinds: u64) -> Result<Vec<Rc<Self>>> {
        const CALL: &str = "clGetDeviceIDs";
        let discovery = discovery()?;
        if kinds != CL_DEVICE_TYPE_ALL && (kinds == 0 || kinds >= CL_DEVICE_TYPE_CUSTOM << 1) {
            return Err(Error::failed(CALL, CL_INVALID_DEVICE_TYPE, ""));
        }
        let platforms = platform.map_or(&discovery.platforms[..], std::slice::from_ref);
        let mut candidates = Vec::new();
        for platform in platforms {
            let devices = discovery.devices_on(platform, kinds);
            if !devices.is_empty() {
                candidates.push(devices);
            }
        }
        if let Some(devices) = candidates.into_iter().min_by_key(|devices| best_rank(devices)) {
            return Ok(devices);
        }
        let detail = if discovery.devices.is_empty() {
            format!("no driver offers a device; {INSTALL_ADVICE}")
        } else {
            String::new()
        };
        Err(Error::failed(CALL, CL_DEVICE_NOT_FOUND, detail))
    }
}

/// Returns the sort key of the best of these devices. Outdated devices sort after all others.
fn best_rank(devices: &[Rc<Device>]) -> Option<(bool, Rank)> {
    devices.iter().map(|device| (device.is_outdated, device.rank())).min()
}
