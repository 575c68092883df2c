#include "run/kubernetes/attachments.h"

#include "base/encoding.h"
#include "layout/references.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "model/stored_code.h"
#include "render/labels.h"
#include "render/object.h"
#include "run/settings.h"

namespace helio::run::kubernetes {
namespace {

namespace code = model::stored_code;

bool has_same_content(const Json& one, const Json& other) {
  const ObjectRef ref = ObjectRef::of(one);
  const auto data_of = [&](const Json& object) {
    return layout::data_of(std::vector<Json>(1, object), ref.kind, ref.name);
  };
  return data_of(one) == data_of(other) &&
         JsonView(one)["binaryData"].json() == JsonView(other)["binaryData"].json();
}

/// The resource's reference to an owner with this kind and name, whatever its UID.
JsonView reference_to_namesake(JsonView resource, const ObjectRef& owner) {
  const JsonView reference = resource["metadata"]["ownerReferences"].item_with("name", owner.name);
  return reference["kind"].text() == owner.kind ? reference : JsonView();
}

bool is_made_by_us(JsonView resource) {
  return holds_run_secrets(resource) || resource["type"].text() == code::kSecretType;
}

/// Returns the stored resource, or null if another's has its name.
Task<Json> put(kube::Client& client, Json resource, ObjectRef owner) {
  constexpr int kTries = 5;
  JsonObject reference{
      {"apiVersion", owner.api_version}, {"kind", owner.kind}, {"name", owner.name}, {"uid", owner.uid}};
  if (is_made_by_us(resource) && owner.kind != "Secret") {
    render::set_labels(resource,
                       {{render::label::kOriginKind, owner.kind}, {render::label::kOriginName, owner.name}});
    // The operator deletes the Secrets that a job controls once the job has ended.
    reference["controller"] = owner.kind == model::kRayJob;
  }
  array_at(resource, {"metadata", "ownerReferences"}).emplace_back(std::move(reference));
  value_at(resource, {"metadata", "namespace"}) = owner.ns;
  for (int tries = 1;; ++tries) {
    try {
      co_return co_await client.create(resource);
    } catch (const kube::ApiError& error) {
      if (!error.is_conflict() || tries == kTries) throw;
    }
    const std::optional<Json> existing = co_await client.get(ObjectRef::of(resource));
    if (!existing) continue;
    const JsonView earlier = reference_to_namesake(*existing, owner);
    JsonArray owners = JsonView(*existing)["metadata"]["ownerReferences"].items();
    const auto is_run = [](JsonView one) { return one["apiVersion"].text() == model::kRayApiVersion; };
    const bool is_shared = !is_made_by_us(resource) && std::ranges::any_of(owners, is_run) &&
                           (!earlier.exists() || owners.size() > 1);
    if (is_shared) {
      // Another run of the same file has it, and must not take it along when it ends.
      owners.push_back(JsonView(resource)["metadata"]["ownerReferences"].items().back());
      Json changes;
      value_at(changes, {"metadata", "ownerReferences"}) = std::move(owners);
      co_await client.patch(ObjectRef::of(*existing), std::move(changes));
    }
    if (is_shared || !earlier.exists()) co_return nullptr;
    if (earlier["uid"].text() == owner.uid && has_same_content(resource, *existing)) co_return *existing;
    // It is not edited in place, since the garbage collector may be about to delete it.
    co_await client.remove(ObjectRef::of(*existing), "");
  }
}

Task<ObjectRef> put_code_secret(kube::Client& client, std::string name, StringMap data, ObjectRef owner) {
  Json secret =
      JsonObject{{"apiVersion", "v1"}, {"kind", "Secret"}, {"type", code::kSecretType}, {"immutable", true}};
  value_at(secret, {"metadata", "name"}) = name;
  for (const auto& entry : data) value_at(secret, {"data", entry.first}) = to_base64(entry.second);
  const Json stored = co_await put(client, std::move(secret), std::move(owner));
  if (stored.is_null())
    throw Error("the code cannot be stored, as Secret {} belongs to something else", name);
  co_return ObjectRef::of(stored);
}

std::string code_prefix(const ObjectRef& owner) {
  return fmt::format("{}-{}-code", owner.name, to_lower(owner.kind));
}

}  // namespace

Task<> attach(kube::Client& client, Json resource, ObjectRef owner, const os::Console& console) {
  const Json stored = co_await put(client, resource, std::move(owner));
  if (!stored.is_null()) co_return;
  const ObjectRef taken = ObjectRef::of(resource);
  if (is_made_by_us(resource))
    throw Error("Secret {} belongs to something else; choose another --name", taken.name);
  console.note(fmt::format("{} {} exists already, and is used as it is there", taken.kind, taken.name));
}

Task<> remove_attached(kube::Client& client, const std::vector<Json>& resources, ObjectRef owner) {
  for (const Json& resource : resources) {
    const std::optional<Json> existing = co_await client.get(ObjectRef::of(resource));
    if (!existing) continue;
    const JsonView owners = JsonView(*existing)["metadata"]["ownerReferences"];
    if (owners.items().size() == 1 && owners[0]["uid"].text() == owner.uid)
      co_await client.remove(ObjectRef::of(*existing), "");
  }
}

Task<bool> are_unchanged(kube::Client& client, const std::vector<Json>& resources, ObjectRef owner) {
  for (const Json& resource : resources) {
    const std::optional<Json> existing = co_await client.get(ObjectRef::of(resource));
    if (!existing ||
        (reference_to_namesake(*existing, owner).exists() && !has_same_content(resource, *existing)))
      co_return false;
  }
  co_return true;
}

uintmax_t size_of(const std::vector<ray::Package>& packages) {
  std::map<std::string, uintmax_t> sizes;
  for (const ray::Package& package : packages) sizes[package.name] = file_size(package.file);
  uintmax_t total = 0;
  for (const auto& [name, size] : sizes) total += size;
  return total;
}

void mark_code_as_stored(Json& object) {
  render::set_annotations(object, {{annotation::kStoredCode, code_prefix(ObjectRef::of(object))}});
}

Task<> store_code(kube::Client& client, const std::vector<ray::Package>& packages, ObjectRef owner,
                  const os::Console& console) {
  for (const ray::Package& package : packages) {
    std::string bytes;
    os::read_in_pieces(package.file, [&](std::string_view piece) { bytes += piece; });
    const size_t count = (bytes.size() + code::kPartBytes - 1) / code::kPartBytes;
    const std::string name = code::index_name(code_prefix(owner), package.name);
    const StringMap facts = {{code::kPackageKey, package.name},
                             {code::kCountKey, std::to_string(count)},
                             {code::kHashKey, to_hex(Sha1().add(bytes).digest())}};
    const ObjectRef index = co_await put_code_secret(client, name, facts, owner);
    for (size_t number = 0; number < count; ++number) {
      console.progress("Uploading: " + format_share(number * code::kPartBytes, bytes.size()));
      const StringMap part = {{code::kBytesKey, bytes.substr(number * code::kPartBytes, code::kPartBytes)}};
      co_await put_code_secret(client, code::part_name(name, number), part, index);
    }
  }
  console.progress("");
}

Task<> remove_unused_secrets(kube::Client& client, ObjectRef owner, std::string specs_in_use) {
  const kube::Selection attached{"v1", "Secret", owner.ns,
                                 fmt::format("{}={},{}={}", render::label::kOriginKind, owner.kind,
                                             render::label::kOriginName, owner.name)};
  const std::vector<Json> secrets = co_await client.list(attached);
  for (const Json& secret : secrets) {
    const ObjectRef ref = ObjectRef::of(secret);
    const std::string package = from_base64(JsonView(secret)["data"][code::kPackageKey].text()).value_or("");
    if (is_made_by_us(secret) && !contains(specs_in_use, holds_run_secrets(secret) ? ref.name : package))
      co_await client.remove(ref, "");
  }
}

}  // namespace helio::run::kubernetes
