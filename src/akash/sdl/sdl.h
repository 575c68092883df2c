#pragma once

#include <optional>

#include "akash/sdl/place.h"
#include "model/manifest.h"

/// A lenient view of Akash's Stack Definition Language (SDL). It does no validation: `judge` does that.
namespace helio::akash {

struct Volume {
  Place place;
  std::string name;
  int64_t bytes = 0;
  bool is_persistent = false;
  bool is_ram = false;
};

struct Port {
  Place place;
  int64_t number = 0;
  int64_t as = 0;
  bool is_public = false;
  bool is_private = false;  ///< Reachable by service name, with either parser. A port may be both.

  /// Whether the port is served by the provider's HTTP ingress, rather than on a random port.
  [[nodiscard]] bool is_ingress() const {
    return is_public && as == 80 && to_lower(place["proto"].text()) != "udp";
  }
};

/// A service in one placement. It points into the document, which must outlive it.
struct Service {
  std::string name;
  std::string placement;
  int64_t count = 0;
  Place definition;
  Place deployment;
  Place resources;
  Place price;

  [[nodiscard]] int64_t millicpus() const;
  [[nodiscard]] int64_t memory() const;
  [[nodiscard]] int64_t gpus() const;
  [[nodiscard]] std::vector<Volume> volumes() const;
  [[nodiscard]] std::string mount_of(const Volume& volume) const;
  [[nodiscard]] std::vector<Port> ports() const;
  /// The command and its arguments.
  [[nodiscard]] Strings words() const;
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> environment() const;
  /// The value of an environment variable, with `$(NAME)` references expanded.
  [[nodiscard]] std::string variable(std::string_view wanted) const;
};

std::vector<Volume> volumes_in(const Place& resources);
/// The services that are defined, are listed under `deployment`, and have a compute profile that exists.
std::vector<Service> deployed_services(const Place& sdl);

struct SdlFile {
  model::ManifestObject document;
  Problems problems;  ///< YAML problems, such as duplicate keys.
};

/// Returns nullopt if `text` is not YAML, or does not look like an SDL.
std::optional<SdlFile> read_sdl(std::string_view text, const std::string& file);

}  // namespace helio::akash
