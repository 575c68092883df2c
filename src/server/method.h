#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kube/client.h"

namespace helio::server {

namespace pb = google::protobuf;

/// The context of one call: the caller's credentials, and the warnings to return with the reply.
struct Call {
  kube::Client client;
  std::string ray_token = {};  ///< For a cluster's dashboard, if the caller sent one.
  Strings warnings = {};
};

/// One operation of the v1 API, for gRPC and REST alike.
class Method {
 public:
  using Reply = std::unique_ptr<pb::Message>;

  /// Implements the gRPC method whose request type is `In`. Each {field} in `path` names a request field.
  template <class In, class Out>
  Method(std::string verb, std::string path, Task<Out> (*function)(Call&, const In&))
      : Method(std::move(verb), std::move(path), In::default_instance(),
               [function](Call& call, const pb::Message& request) {
                 return as_reply(function(call, dynamic_cast<const In&>(request)));
               }) {}

  [[nodiscard]] const std::string& verb() const { return verb_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const pb::MethodDescriptor& descriptor() const { return *descriptor_; }
  /// The request's field that a REST body fills, if any.
  [[nodiscard]] const pb::FieldDescriptor* body_field() const;
  /// The fields that are neither the body nor in the path.
  [[nodiscard]] std::vector<const pb::FieldDescriptor*> query_fields() const;

  [[nodiscard]] std::unique_ptr<pb::Message> new_request() const;
  [[nodiscard]] Task<Reply> run(Call& call, const pb::Message& request) const { return run_(call, request); }

 private:
  template <class Out>
  static Task<Reply> as_reply(Task<Out> work) {
    Out reply = co_await std::move(work);
    co_return std::make_unique<Out>(std::move(reply));
  }

  using Run = std::function<Task<Reply>(Call&, const pb::Message&)>;

  Method(std::string verb, std::string path, const pb::Message& prototype, Run run);

  std::string verb_;
  std::string path_;
  const pb::Message* prototype_;
  const pb::MethodDescriptor* descriptor_;
  Run run_;
};

using Methods = std::vector<Method>;

const Methods& all_methods();

void add_template_methods(Methods& methods);
void add_cluster_methods(Methods& methods);
void add_job_methods(Methods& methods);
void add_service_methods(Methods& methods);
void add_submission_methods(Methods& methods);

}  // namespace helio::server
