#include <algorithm>
#include <cmath>

#include "akash/export/parts.h"
#include "akash/gpu_models.h"
#include "akash/ray_start.h"
#include "akash/sdl/amounts.h"
#include "base/error.h"
#include "base/kubernetes/quantity.h"
#include "model/annotations.h"
#include "model/cluster/ray_version.h"

namespace helio::akash {
namespace {

constexpr const char* kGpu = "nvidia.com/gpu";
constexpr const char* kSharedMemory = "/dev/shm";
constexpr int64_t kDefaultDisk = 10 * kGiB;
constexpr int64_t kSmallestObjectStore = 80 * kMiB;
constexpr int64_t kLargestVolumeInMemory = 8 * kGiB;
constexpr size_t kMostVolumesForBids = 4;
constexpr size_t kLongestVolumeName = 20;

/// Clamps absurd sizes, so that adding them up cannot overflow.
int64_t exact_bytes_in(JsonView quantity) {
  return std::clamp<int64_t>(Quantity::from(quantity).value_or(Quantity()).rounded_up(), 0, kGiB << 20U);
}

/// The size in bytes after the rounding with which it is written to the SDL.
int64_t bytes_in(JsonView quantity) { return bytes_for_go(size_text(exact_bytes_in(quantity))).value_or(0); }

/// Whether the user of Ray's official images can make this folder.
bool is_open_to_rays_user(const std::string& path) {
  const auto is_inside = [&](std::string_view folder) { return (path + "/").starts_with(folder); };
  return !contains(path, "/..") && (is_inside("/home/ray/") || is_inside("/tmp/"));
}

class HardwareExporter {
 public:
  HardwareExporter(const Source& source, const std::string& storage_class, Problems& problems)
      : source_(source), storage_class_(storage_class), problems_(problems) {}

  Hardware build(const JsonArray& gpu_models) && {
    const double cpus = Quantity::from(required("cpu").value).value_or(Quantity()).to_double();
    hardware_.millicpus = std::llround(std::min(cpus, 1e9) * 1000);
    const int64_t memory = exact_bytes_in(required("memory").value);
    add_volume("", disk(), {});
    for (const Place& mount : source_.container()["volumeMounts"].items()) add_mount(mount, memory);
    volumes_.front().first += bytes_moved_to_disk_;
    add_object_store(memory);
    if (memory > 0 && ram_ >= memory)
      problems_.error(amount("memory").path,
                      fmt::format("leaves nothing beside {} of shared memory", size_text(ram_)));

    hardware_.limits = JsonObject{{"cpu", cpu_text(hardware_.millicpus)}, {"memory", std::to_string(memory)}};
    value_at(hardware_.resources, {"cpu", "units"}) = hardware_.millicpus % 1000 == 0
                                                          ? Json(hardware_.millicpus / 1000)
                                                          : Json(cpu_text(hardware_.millicpus));
    // Kubernetes counts memory volumes within the memory limit, but Akash adds them on top.
    value_at(hardware_.resources, {"memory", "size"}) = size_text(memory - ram_);
    add_gpus(gpu_models);
    list_volumes();
    return std::move(hardware_);
  }

 private:
  [[nodiscard]] Place amount(std::string_view name) const {
    const Place resources = source_.container()["resources"];
    return resources[resources["limits"][name].exists() || !resources["requests"][name].exists()
                         ? "limits"
                         : "requests"][name];
  }

  [[nodiscard]] int64_t disk() const {
    if (amount("ephemeral-storage").exists()) return bytes_in(amount("ephemeral-storage").value);
    int64_t bytes = kDefaultDisk;
    for (const JsonView volume : source_.pod()["volumes"].value.items()) {
      if (volume["emptyDir"]["medium"].text().empty())
        bytes = std::min(bytes + bytes_in(volume["emptyDir"]["sizeLimit"]), kGiB << 20U);
    }
    return bytes;
  }

  /// Counts the mounts of a claim by the cluster's Ray containers, for at most two Pods per group.
  [[nodiscard]] int64_t times_mounted(const std::string& claim_name) const {
    int64_t count = 0;
    for (const model::GroupSpec* group : source_.spec.groups()) {
      for (const JsonView mount : group->ray_container()["volumeMounts"].items()) {
        const JsonView volume =
            JsonView(group->pod_template)["spec"]["volumes"].item_with("name", mount["name"].text());
        if (volume["persistentVolumeClaim"]["claimName"].text() == claim_name)
          count += std::clamp<int64_t>(group->desired_pods(), 1, 2);
      }
    }
    return count;
  }

  Place required(std::string_view name) {
    if (bytes_in(amount(name).value) == 0)
      problems_.error(amount(name).path, "is required, as Akash leases fixed amounts");
    return amount(name);
  }

  void add_volume(const std::string& wanted_name, int64_t bytes, const Place& mount,
                  const std::string& storage_class = "") {
    Json volume = JsonObject{{"size", size_text(bytes)}};
    if (!storage_class.empty()) {
      const std::string name = free_name(wanted_name, kLongestVolumeName, names_);
      volume = JsonObject{
          {"name", name},
          {"size", size_text(bytes)},
          {"attributes", JsonObject{{"persistent", storage_class != "ram"}, {"class", storage_class}}}};
      value_at(hardware_.mounts[name], {"mount"}) = mount["mountPath"].value.text_or(kSharedMemory);
      if (mount["readOnly"].value.is_true()) value_at(hardware_.mounts[name], {"readOnly"}) = true;
    }
    if (storage_class == "ram") ram_ += bytes;
    volumes_.emplace_back(bytes, std::move(volume));
  }

  void add_mount(const Place& mount, int64_t memory) {
    const std::string name = mount["name"].text();
    const JsonView volume = source_.pod()["volumes"].value.item_with("name", name);
    const int64_t limit = bytes_in(volume["emptyDir"]["sizeLimit"]);
    const bool is_memory = volume["emptyDir"]["medium"].text() == "Memory";
    if (mount["mountPath"].text() == kSharedMemory &&
        (volume["emptyDir"].exists() || volume["hostPath"].exists())) {
      if (is_memory && limit < memory) shared_memory_ = limit;
    } else if (is_memory && limit > 0) {
      add_volume(name, limit, mount, "ram");
    } else if (is_memory) {
      problems_.error(mount.path, "is in memory, of which Akash leases a fixed amount",
                      "give its emptyDir a sizeLimit");
    } else if (volume["emptyDir"].exists()) {
      add_folder(mount, limit);
    } else if (volume["ephemeral"].exists() || volume["persistentVolumeClaim"].exists()) {
      add_claim(mount, volume);
    } else {
      problems_.error(
          mount.path, "cannot be carried, as Akash mounts no files",
          "put them in the image, or remove the mount and send them with helio job submit --working-dir");
    }
  }

  void add_claim(const Place& mount, JsonView volume) {
    JsonView claim = volume["ephemeral"]["volumeClaimTemplate"];
    const std::string claim_name = volume["persistentVolumeClaim"]["claimName"].text();
    for (const JsonView object : source_.objects) {
      if (object["kind"].text() == "PersistentVolumeClaim" && object["metadata"]["name"].text() == claim_name)
        claim = object;
    }
    const int64_t bytes = bytes_in(claim["spec"]["resources"]["requests"]["storage"]);
    if (bytes == 0) {
      problems_.error(mount.path, "has a size that is not known",
                      "add its PersistentVolumeClaim to the file");
      return;
    }
    const bool is_shared =
        contains(join(claim["spec"]["accessModes"].texts(), ""), "Many") || times_mounted(claim_name) > 1;
    if (!claim_name.empty() && (is_shared || mount["readOnly"].value.is_true() ||
                                volume["persistentVolumeClaim"]["readOnly"].is_true())) {
      problems_.error(
          mount.path,
          "is shared or holds data, but on Akash each replica's volume is its own, and starts empty",
          "use an object store");
      return;
    }
    if (!has_rays_user()) {
      problems_.warn(
          kNotCarried, mount.path,
          "becomes a new, empty volume for each replica, which is lost with the lease. Only root can "
          "write to it, so the node does not start unless the image's user is root");
      add_volume(mount["name"].text(), bytes, mount, storage_class_);
      if (!mount["readOnly"].value.is_true()) hardware_.folders.push_back(mount["mountPath"].text());
      return;
    }
    if (is_open_to_rays_user(mount["mountPath"].text()))
      bytes_moved_to_disk_ = std::min(bytes_moved_to_disk_ + bytes, kGiB << 20U);
    add_folder(mount, bytes);
  }

  [[nodiscard]] bool has_rays_user() const {
    return model::is_official_ray_image(source_.container()["image"].text());
  }

  /// Gives a mount a place that needs no persistent volume. A provider leaves those to root, and sets no
  /// fsGroup. `bytes` is 0 if the size is not known.
  void add_folder(const Place& mount, int64_t bytes) {
    const std::string path = mount["mountPath"].text();
    if (!has_rays_user() || is_open_to_rays_user(path)) {
      problems_.warn(kNotCarried, mount.path,
                     "becomes a new, empty folder on the container's own disk, which is lost if it restarts");
      hardware_.folders.push_back(path);
    } else if (bytes > 0 && bytes <= kLargestVolumeInMemory) {
      problems_.warn(kNotCarried, mount.path,
                     fmt::format("becomes a new, empty volume in {} of extra memory, since Ray's user cannot "
                                 "write to any other volume on Akash",
                                 size_text(bytes)));
      add_volume(mount["name"].text(), bytes, mount, "ram");
      // It is leased on top of the memory that the manifest asks for.
      ram_ -= bytes;
    } else {
      problems_.error(mount["mountPath"].path,
                      "would belong to root on Akash, so Ray's user could not write to it",
                      fmt::format("mount it under /home/ray, give it a size of at most {}, or use an image "
                                  "that ends with USER root",
                                  size_text(kLargestVolumeInMemory)));
    }
  }

  /// Ray gives its object store 30% of the memory, and leaves 5% of the shared memory volume free.
  void add_object_store(int64_t memory) {
    const RayStart start{.flags = source_.group.ray_start_params, .before = ""};
    const int64_t usual = std::min(memory / 10 * 3, shared_memory_ > 0 ? shared_memory_ / 20 * 19 : memory);
    hardware_.object_store_bytes = std::clamp(
        start.number("object-store-memory", std::max(usual, kSmallestObjectStore)), int64_t{0}, kGiB << 20U);
    const int64_t fitting = ((hardware_.object_store_bytes / 19 * 20 / kMiB) + 1) * kMiB;
    std::erase(names_, "shm");
    add_volume("shm", shared_memory_ > 0 ? shared_memory_ : fitting, {}, "ram");
  }

  void add_gpus(const JsonArray& chosen_models) {
    hardware_.gpus = Quantity::from(amount(kGpu).value).value_or(Quantity()).rounded_up();
    if (hardware_.gpus == 0) return;
    value_at(hardware_.limits, {kGpu}) = hardware_.gpus;
    JsonArray models = chosen_models;
    const Place annotation =
        Place{source_.group.pod_template,
              source_.group.path / "template"}["metadata"]["annotations"][annotation::kGpuModels];
    try {
      if (models.empty()) models = read_gpu_models(annotation.text());
    } catch (const Error& error) {
      problems_.error(annotation.path, error.what());
    }
    if (models.empty()) models = selected_gpu_models(source_.pod().value);
    if (models.empty())
      problems_.note(kNotCarried, amount(kGpu).path, "names no model, so any NVIDIA GPU may be leased",
                     "see --gpu-model");
    value_at(hardware_.resources, {"gpu", "units"}) = hardware_.gpus;
    value_at(hardware_.resources, {"gpu", "attributes", "vendor", "nvidia"}) =
        models.empty() ? Json() : Json(models);
  }

  /// Lists volumes by size: Akash's Go parser sorts them and the TypeScript one does not, and both must get
  /// the same manifest hash. Go's order for equal sizes is unreliable, so sizes are made distinct.
  void list_volumes() {
    std::ranges::stable_sort(volumes_, {}, [](const auto& one) { return one.first; });
    int64_t last = 0;
    for (auto& [bytes, volume] : volumes_) {
      last = bytes > last ? bytes : last + kMiB;
      value_at(volume, {"size"}) = size_text(last);
      array_at(hardware_.resources, {"storage"}).push_back(volume);
    }
    if (volumes_.size() > kMostVolumesForBids)
      problems_.warn(kNotCarried, source_.container()["volumeMounts"].path,
                     "makes more than 4 volumes with the disk and shared memory, on which few providers bid");
  }

  const Source& source_;
  const std::string& storage_class_;
  Problems& problems_;
  Hardware hardware_;
  std::vector<std::pair<int64_t, Json>> volumes_;
  Strings names_ = {"shm", "default"};
  int64_t ram_ = 0;
  int64_t bytes_moved_to_disk_ = 0;
  int64_t shared_memory_ = 0;  ///< 0 unless the manifest sets it.
};

}  // namespace

Hardware hardware_of(const Source& source, const JsonArray& gpu_models, const std::string& storage_class,
                     Problems& problems) {
  return HardwareExporter(source, storage_class, problems).build(gpu_models);
}

}  // namespace helio::akash
