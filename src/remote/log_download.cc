#include "remote/log_download.h"

#include "base/formats/tar_reader.h"
#include "kube/pod_streams.h"
#include "model/name_rules.h"

namespace helio::remote {
namespace {

constexpr int kPodsAtOnce = 8;

class Downloader {
 public:
  Downloader(kube::Client& client, const std::vector<Json>& pods, const LogDownload& download)
      : client_(client), pods_(pods), download_(download) {}

  Task<Strings> run() {
    os::TaskGroup workers;
    for (int i = 0; i < kPodsAtOnce; ++i) workers.spawn(work());
    co_await workers.run(until_done());
    co_return failures_;
  }

 private:
  Task<> until_done() {
    while (done_ < pods_.size()) co_await progress_.wait();
  }

  Task<> work() {
    while (begun_ < pods_.size()) {
      co_await save(pods_[begun_++]);
      ++done_;
      progress_.notify();
    }
  }

  Task<> save(JsonView pod) {
    const ObjectRef ref = ObjectRef::of(pod);
    download_.on_start(ref.name);
    const JsonView containers = pod["spec"]["containers"];
    co_await noting_failure(ref, "Ray's log files", save_ray_logs(ref, containers[0]["name"].text()));
    for (size_t i = 0; i < containers.items().size(); ++i) {
      const std::string container = containers[i]["name"].text();
      const std::string file = i == 0 ? "stdout.log" : "stdout-" + container + ".log";
      co_await noting_failure(ref, "the output of " + container, save_output(ref, container, file));
    }
  }

  Task<> noting_failure(ObjectRef pod, std::string what, Task<> step) {
    try {
      co_await std::move(step);
    } catch (const Error& error) {
      failures_.push_back(fmt::format("Pod {}: cannot save {}: {}", pod.name, what, error.what()));
    }
  }

  [[nodiscard]] os::Path folder_for(const ObjectRef& pod, const std::string& container) const {
    if (!model::is_dns_subdomain(pod.name) || !model::is_dns_label(container))
      throw Error("its name cannot be a file's");
    return download_.folder / pod.name;
  }

  Task<> save_output(ObjectRef pod, std::string container, std::string file_name) {
    const os::Descriptor file = os::create_file(folder_for(pod, container) / file_name);
    const StringMap options = {{"container", container}};
    const kube::ByteSink write = [&](std::string_view bytes) { os::write_all(file.get(), bytes); };
    co_await kube::read_log(client_, pod, options, write);
  }

  Task<> save_ray_logs(ObjectRef pod, std::string container) {
    const os::Path folder = folder_for(pod, container);
    os::Descriptor file;
    TarReader archive({.begin_file = [&](const std::string& name) { file = os::create_file(folder / name); },
                       .add = [&](std::string_view bytes) { os::write_all(file.get(), bytes); }});
    const Strings command = {"tar", "-cf", "-", "-C", download_.ray_logs, "."};
    const kube::ByteSink unpack = [&](std::string_view bytes) { archive.read(bytes); };
    const std::string failure = co_await kube::exec(client_, pod, container, command, unpack);
    // tar also fails when a log grows while it is read.
    if (!archive.has_ended() || !file) throw Error(failure.empty() ? "there are none" : failure);
  }

  kube::Client& client_;
  const std::vector<Json>& pods_;
  const LogDownload& download_;
  size_t begun_ = 0;
  size_t done_ = 0;
  os::Notifier progress_;
  Strings failures_;
};

}  // namespace

Task<Strings> download_logs(kube::Client& client, const std::vector<Json>& pods,
                            const LogDownload& download) {
  Downloader downloader(client, pods, download);
  co_return co_await downloader.run();
}

}  // namespace helio::remote
