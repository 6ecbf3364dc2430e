//! Finding platforms and devices, and choosing among them.

use super::description::Device;
use super::platform::Platform;
use crate::cl::driver::{Error, Result, info, list_handles, prepare_process, refuse_after_fork, sys::*};
use crate::os;
use crate::types::excerpt;
use once_cell::unsync::OnceCell;
use std::rc::Rc;

const INSTALL_ADVICE: &str = "install your GPU's OpenCL driver (Debian and Ubuntu: nvidia-opencl-icd, \
    intel-opencl-icd, or for AMD mesa-opencl-icd 23.1 or newer), or pocl-opencl-icd to run on the CPU";

struct Discovery {
    platforms: Vec<Rc<Platform>>,
    devices: Vec<Rc<Device>>,
}

thread_local! {
    static DISCOVERY: OnceCell<Rc<Discovery>> = const { OnceCell::new() };
}

fn discover() -> Result<Rc<Discovery>> {
    // Drivers start up on their first call, and not all of them bear two threads doing so.
    static STARTING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = STARTING.lock();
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
        let name = info::text(ask!(clGetPlatformInfo(raw)), CL_PLATFORM_NAME).unwrap_or_default();
        let platform = Rc::new(Platform { raw, name });
        // SAFETY: as above, on a platform that the loader listed.
        let devices = list_handles(|count, handles, found| unsafe {
            call!(clGetDeviceIDs(raw, CL_DEVICE_TYPE_ALL, count, handles, found))
        });
        discovery.devices.extend(devices.unwrap_or_default().into_iter().map(|raw| Device::root(&platform, raw)));
        discovery.platforms.push(platform);
    }
    Ok(Rc::new(discovery))
}

fn discovery() -> Result<Rc<Discovery>> {
    refuse_after_fork("clGetPlatformIDs")?;
    prepare_process();
    DISCOVERY.with(|cell| cell.get_or_try_init(|| os::isolated(discover)).cloned())
}

impl Platform {
    pub fn all() -> Result<Vec<Rc<Self>>> {
        Ok(discovery()?.platforms.clone())
    }
}

impl Device {
    /// Every platform's devices. Empty, not an error, where no loader or driver is installed.
    pub fn all() -> Result<Vec<Rc<Self>>> {
        refuse_after_fork("clGetDeviceIDs")?;
        Ok(discovery().map(|found| found.devices.clone()).unwrap_or_default())
    }

    /// The best device for no wish. Otherwise the first of that kind, or whose name, board, vendor or platform
    /// contains the wish, in that order; but never an outdated one before another that matches.
    pub fn choose(wish: &[u8]) -> Result<Rc<Self>> {
        Self::of_type(None, CL_DEVICE_TYPE_ALL)?;
        let devices = Self::all()?;
        let text = String::from_utf8_lossy(wish).trim().to_lowercase();
        let closeness = |device: &Self| match text.as_str() {
            "" => Some(device.rank()),
            "gpu" | "cpu" | "accelerator" => (device.kind_name() == text).then_some(0),
            _ => device.names.iter().position(|name| name.contains(&text)),
        };
        let matches = devices.iter().filter_map(|device| Some(((device.is_outdated, closeness(device)?), device)));
        matches.min_by_key(|(order, _)| *order).map(|(_, device)| device.clone()).ok_or_else(|| {
            let describe =
                |device: &Rc<Self>| format!("{} ({}, {})", device.name, device.kind_name(), device.platform.name);
            let (wish, known) = (excerpt(wish), devices.iter().map(describe).collect::<Vec<_>>().join(", "));
            let detail = format!("opencl.device or OPENCL_DEVICE asks for {wish}; the devices are {known}");
            Error::failed("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, detail)
        })
    }

    /// The devices of a type on `platform`, or else on the platform that has the best of them.
    pub fn of_type(platform: Option<&Rc<Platform>>, kinds: u64) -> Result<Vec<Rc<Self>>> {
        const CALL: &str = "clGetDeviceIDs";
        let discovery = discovery()?;
        if kinds != CL_DEVICE_TYPE_ALL && (kinds == 0 || kinds >= CL_DEVICE_TYPE_CUSTOM << 1) {
            return Err(Error::failed(CALL, CL_INVALID_DEVICE_TYPE, ""));
        }
        let on = |platform: &Rc<Platform>| {
            let all = discovery.devices.iter().filter(|device| Rc::ptr_eq(&device.platform, platform));
            // Not every driver names a default device.
            let default = all.clone().min_by_key(|device| device.kind & CL_DEVICE_TYPE_DEFAULT == 0);
            let default = default.filter(|_| kinds & CL_DEVICE_TYPE_DEFAULT != 0);
            let wanted =
                |device: &&Rc<Self>| device.kind & kinds != 0 || default.is_some_and(|d| Rc::ptr_eq(d, device));
            all.filter(wanted).cloned().collect::<Vec<_>>()
        };
        let candidates = platform.map_or(&discovery.platforms[..], std::slice::from_ref);
        let rank = |devices: &Vec<Rc<Self>>| devices.iter().map(|device| (device.is_outdated, device.rank())).min();
        candidates.iter().map(on).filter(|devices| !devices.is_empty()).min_by_key(rank).ok_or_else(|| {
            let advice = format!("no driver offers a device; {INSTALL_ADVICE}");
            Error::failed(CALL, CL_DEVICE_NOT_FOUND, if discovery.devices.is_empty() { &advice } else { "" })
        })
    }
}
