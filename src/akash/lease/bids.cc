#include "akash/lease/bids.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "akash/lease/money.h"
#include "base/formats/table.h"

namespace helio::akash {
namespace {

constexpr size_t kLongestCell = 64;

/// The GPUs that a bid offers for one service.
struct OfferedGpus {
  int64_t count = 0;
  StringMap traits;  ///< Any of "model", "ram" and "interface".
};

std::vector<OfferedGpus> gpus_offered_in(const JsonArray& offers) {
  constexpr int64_t kMost = 1'000'000;
  std::vector<OfferedGpus> all;
  for (const JsonView offer : offers) {
    const JsonView gpu = offer["resources"]["gpu"];
    OfferedGpus one{std::clamp<int64_t>(parse_integer(gpu["units"]["val"].text()).value_or(0), 0, kMost) *
                        std::clamp<int64_t>(offer["count"].integer().value_or(1), 0, kMost),
                    {}};
    // The key is like vendor/nvidia/model/a100/ram/80Gi.
    const Strings words = split(gpu["attributes"][0]["key"].text(), '/');
    for (size_t at = 2; at + 1 < words.size(); at += 2) {
      if (words[at + 1] != "*") one.traits[words[at]] = words[at + 1];
    }
    if (one.count > 0) all.push_back(std::move(one));
  }
  return all;
}

bool accepts(const Service& service, const OfferedGpus& gpus) {
  const JsonArray& models = service.resources["gpu"]["attributes"]["vendor"]["nvidia"].value.items();
  const auto matches = [&](JsonView model) {
    return std::ranges::all_of(gpus.traits, [&](const auto& trait) {
      return to_lower(model[trait.first].text_or(trait.second)) == to_lower(trait.second);
    });
  };
  return service.gpus() > 0 && (models.empty() || std::ranges::any_of(models, matches));
}

bool has_wanted_gpus(const Bid& bid, JsonView sdl) {
  const std::vector<Service> services = deployed_services({sdl});
  int64_t missing = 0;
  for (const Service& service : services) missing += service.gpus() * service.count;
  for (const OfferedGpus& gpus : gpus_offered_in(bid.offers)) {
    if (std::ranges::any_of(services, [&](const Service& service) { return accepts(service, gpus); }))
      missing -= gpus.count;
  }
  // A bid that lists nothing offers what the order asks for.
  return bid.offers.empty() || missing <= 0;
}

}  // namespace

std::optional<double> hourly_price(JsonView price) {
  const std::optional<double> amount = parse_real(price["amount"].text());
  if (price["denom"].text() != kDollarDenomination || !amount || !std::isfinite(*amount) || *amount < 0)
    return std::nullopt;
  return dollars_an_hour(*amount);
}

LeaseId LeaseId::from(JsonView id) {
  return {id["dseq"].text(), id["gseq"].integer().value_or(1), id["oseq"].integer().value_or(1),
          id["provider"].text()};
}

Json LeaseId::to_json() const {
  return JsonObject{{"dseq", dseq}, {"gseq", gseq}, {"oseq", oseq}, {"provider", provider}};
}

Provider Provider::from(const std::string& address, JsonView details) {
  const std::string url = details["hostUri"].text();
  const std::string host = cut_at(':', replace_all(url, "https://", "")).first;
  Strings place = {details["ipRegion"].text(), details["ipCountryCode"].text()};
  std::erase(place, "");
  const std::string region = details["attributes"].item_with("key", "region")["value"].text_or(
      details["locationRegion"].text_or(join(place, ", ")));
  return {url, abbreviate(printable(host.empty() ? address : host), kLongestCell),
          abbreviate(printable(region.empty() ? "unknown" : region), kLongestCell),
          details["isOnline"].boolean().value_or(true)};
}

Bid Bid::from(JsonView bid) {
  return {LeaseId::from(bid["id"]), bid["state"].text() == "open", hourly_price(bid["price"]),
          bid["resources_offer"].items(), parse_duration(bid["reclamation_window"].text()) > 0s};
}

std::string Bid::gpus() const {
  std::map<std::string, int64_t> counts;
  for (const OfferedGpus& one : gpus_offered_in(offers))
    counts[std::string(trim(lookup(one.traits, "model") + " " + lookup(one.traits, "ram")))] += one.count;
  Strings parts;
  for (const auto& [model, count] : counts)
    parts.push_back(fmt::format("{} x {}", count, model.empty() ? "any model" : model));
  return parts.empty() ? "none" : abbreviate(printable(join(parts, ", ")), kLongestCell);
}

std::string objection_to(const Bid& bid, const Terms& terms) {
  constexpr double kRoundingError = 1e-9;
  if (!bid.is_open) return "withdrawn";
  if (!bid.price) return "not in dollars";
  if (terms.failed_providers.contains(bid.id.provider)) return "tried already";
  if (!bid.provider.is_online) return "offline";
  if (!has_wanted_gpus(bid, terms.sdl)) return "other GPUs";
  return *bid.price > terms.max_price + kRoundingError ? "over " + format_dollars(terms.max_price) : "";
}

std::string table_of(const std::vector<Bid>& bids, const Terms& terms) {
  std::vector<Strings> rows = {{"  AN HOUR", "GPUS", "REGION", "PROVIDER", ""}};
  for (const Bid& bid : bids) {
    const std::string objection = objection_to(bid, terms);
    const std::string remark = objection.empty() && bid.may_be_reclaimed ? "may take it back" : objection;
    rows.push_back({"  " + (bid.price ? format_dollars(*bid.price) : "?"), bid.gpus(), bid.provider.region,
                    bid.provider.name, remark.empty() ? "" : "(" + remark + ")"});
  }
  return TableWriter().lines(rows);
}

}  // namespace helio::akash
