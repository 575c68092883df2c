#include "server/convert/checks.h"
#include "server/convert/messages.h"
#include "server/limits.h"
#include "server/site.h"

namespace helio::server {
namespace {

struct Route {
  const Method* method;
  StringMap fields;  ///< The values of the {field} segments of the path.
};

std::optional<StringMap> match(const Method& method, const Strings& segments) {
  const Strings pattern = split(method.path(), '/');
  if (pattern.size() != segments.size()) return std::nullopt;
  StringMap fields;
  for (size_t i = 0; i < pattern.size(); ++i) {
    // Match an empty last segment too, so that the error is about the missing name and not the route.
    const bool is_field = pattern[i].starts_with('{') && (!segments[i].empty() || i + 1 == pattern.size());
    if (is_field) fields[pattern[i].substr(1, pattern[i].size() - 2)] = segments[i];
    if (!is_field && pattern[i] != segments[i]) return std::nullopt;
  }
  return fields;
}

Route route_of(const std::string& verb, const Strings& segments) {
  Strings verbs;
  for (const Method& method : all_methods()) {
    std::optional<StringMap> fields = match(method, segments);
    if (!fields) continue;
    if (method.verb() == verb) return {&method, std::move(*fields)};
    verbs.push_back(method.verb());
  }
  if (verbs.empty()) throw Failure(Code::kNotFound, "there is no such route; /openapi.json lists them");
  throw Failure(Code::kUnimplemented, fmt::format("this route takes {}, not {}", join(verbs, " or "), verb));
}

void set_field(pb::Message& request, const pb::FieldDescriptor& field, const std::string& text) {
  const pb::Reflection& reflection = *request.GetReflection();
  if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) {
    reflection.SetString(&request, &field, text);
    return;
  }
  const std::optional<int64_t> number = text.empty() ? 0 : parse_integer(text);
  if (!number) refuse(FieldPath() / field.name(), fmt::format("{:?} is not a whole number", text));
  if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_INT64) {
    reflection.SetInt64(&request, &field, *number);
    return;
  }
  if (!std::in_range<int32_t>(*number)) refuse(FieldPath() / field.name(), text + " is out of range");
  reflection.SetInt32(&request, &field, static_cast<int32_t>(*number));
}

class RestCall {
 public:
  RestCall(net::ServerRequest& incoming, const net::Target& target)
      : incoming_(incoming), target_(target), route_(route_of(incoming.request().method, target.segments)) {}

  Task<net::Response> perform(Dispatcher& dispatcher) {
    const net::Headers& headers = incoming_.request().headers;
    const IncomingCall arrival{
        net::header_value(headers, "Authorization"), net::header_value(headers, "X-Ray-Authorization"),
        [this](pb::Message& request, Strings& warnings) { return read(request, warnings); },
        [this] { return notice_departure(); }};
    const Outcome outcome = co_await dispatcher.dispatch(*route_.method, arrival);
    net::Response response = error_response(outcome.code, outcome.message);
    if (outcome.code == Code::kOk) response.body = message_json(*outcome.reply);
    if (refusal_status_ != 0) response.status = refusal_status_;
    for (const std::string& warning : outcome.warnings)
      response.headers.emplace_back("Warning", fmt::format("299 - {:?}", warning));
    co_return response;
  }

 private:
  Task<> read(pb::Message& request, Strings& warnings) {
    const pb::Descriptor& type = *request.GetDescriptor();
    for (const auto& [name, text] : route_.fields) set_field(request, *type.FindFieldByName(name), text);
    const std::vector<const pb::FieldDescriptor*> allowed = route_.method->query_fields();
    for (const auto& [name, text] : target_.query) {
      const pb::FieldDescriptor* field = find_field(type, name);
      if (std::ranges::count(allowed, field) > 0) {
        set_field(request, *field, text);
      } else {
        warnings.push_back(name + ": there is no such parameter");
      }
    }
    const pb::FieldDescriptor* field = route_.method->body_field();
    if (field == nullptr) co_return;
    const std::string body = co_await read_body();
    const FieldPath path = FieldPath() / field->name();
    require(body, path);
    limit_values(body);
    read_message(body, path, *request.GetReflection()->MutableMessage(&request, field), warnings);
  }

  Task<std::string> read_body() {
    try {
      co_return co_await incoming_.read_body(kMaxRequestBytes);
    } catch (const net::Unacceptable& error) {
      refusal_status_ = error.status();
      throw Failure(refusal_status_ == 400 ? Code::kInvalidArgument : Code::kResourceExhausted, error.what());
    } catch (const net::NetworkError& error) {
      throw Failure(Code::kCanceled, error.what());
    }
  }

  Task<> notice_departure() {
    try {
      co_await incoming_.notice_hang_up();
    } catch (const net::NetworkError& error) {
      throw Failure(Code::kCanceled, error.what());
    }
  }

  net::ServerRequest& incoming_;
  const net::Target& target_;
  Route route_;
  int refusal_status_ = 0;  ///< An HTTP status that is more exact than the gRPC code's.
};

}  // namespace

net::Response error_response(Code code, std::string_view message) {
  net::Response response{http_status(code),
                         {{"Content-Type", "application/json"}},
                         to_json_text(JsonObject{{"code", static_cast<int>(code)}, {"message", message}})};
  if (code == Code::kUnauthenticated) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Task<> answer_rest(net::ServerRequest& incoming, const net::Target& target, Dispatcher& dispatcher) {
  net::Response response;
  try {
    RestCall call(incoming, target);
    response = co_await call.perform(dispatcher);
  } catch (const Error& error) {
    const Failure failure = Failure::from(error);
    response = error_response(failure.code(), failure.what());
  }
  co_await incoming.reply(response);
}

}  // namespace helio::server
