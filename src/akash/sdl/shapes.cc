#include "akash/sdl/shapes.h"

#include <algorithm>

#include <fmt/format.h>

namespace helio::akash::shape {
namespace {

bool is_structured(const Place& place) { return place.value.json().is_structured(); }

void refuse_unknown(const Place& member, const Strings& known, Judges judges, Verdict& verdict) {
  const std::optional<std::string> guess = closest_word(member.key(), known);
  verdict.refuse(judges, member, "unknown-field", "unknown field",
                 guess ? fmt::format("did you mean {}?", *guess) : "remove it");
}

}  // namespace

void refuse_type(const Place& place, Verdict& verdict, std::string_view wanted, bool go_minds) {
  const bool needs_quotes = wanted == "text" && place.exists() && !is_structured(place);
  verdict.refuse(kTypeScript | only_if(go_minds && place.exists(), kGo), place, "wrong-type",
                 fmt::format("{} {}", place.exists() ? "must be" : "is empty, and must be", wanted),
                 needs_quotes ? "put it in quotes" : "");
}

Shape text(size_t shortest) {
  return [shortest](const Place& place, Verdict& verdict) {
    if (!place.value.json().is_string()) {
      refuse_type(place, verdict, "text", is_structured(place));
      return;
    }
    if (place.text().size() < shortest)
      verdict.refuse(kTypeScript, place, "wrong-value",
                     "needs at least " + counted(static_cast<int64_t>(shortest), "character"));
  };
}

Shape one_of(Strings allowed, Judges judges) {
  return with(text(), [allowed = std::move(allowed), judges](const Place& place, Verdict& verdict) {
    if (!is_structured(place) && std::ranges::count(allowed, place.as_written()) == 0)
      verdict.refuse(
          judges, place, "wrong-value",
          fmt::format("{:?} is not one of {}", abbreviate(place.as_written(), 60), join(allowed, ", ")));
  });
}

Shape boolean() {
  return [](const Place& place, Verdict& verdict) {
    const bool is_old_spelling = is_one_of(to_lower(place.text()), {"y", "yes", "on", "n", "no", "off"});
    if (!place.value.boolean()) refuse_type(place, verdict, "true or false", !is_old_spelling);
  };
}

Shape whole(int64_t least, int64_t most, Judges judges) {
  return [=](const Place& place, Verdict& verdict) {
    const std::optional<int64_t> number = place.value.integer();
    if (!number) {
      // The Go parser truncates fractions.
      const double real = place.value.number().value_or(-1);
      refuse_type(place, verdict, "a whole number",
                  real < ((judges & kGo) != 0 ? static_cast<double>(least) : 0));
      return;
    }
    const Judges against =
        only_if(*number < least || *number > most, judges) | only_if(!std::in_range<uint32_t>(*number), kGo);
    verdict.refuse(
        against, place, "wrong-value",
        fmt::format("{} is not from {} to {}", *number, least, std::min<int64_t>(most, UINT32_MAX)));
  };
}

Shape list_of(Shape item) {
  return [item = std::move(item)](const Place& place, Verdict& verdict) {
    if (!place.value.json().is_array()) refuse_type(place, verdict, "a list");
    for (const Place& one : place.items()) item(one, verdict);
  };
}

Shape map_of(Shape member) {
  return [member = std::move(member)](const Place& place, Verdict& verdict) {
    if (!place.value.json().is_object()) refuse_type(place, verdict, "a mapping");
    for (const Place& one : place.members()) member(one, verdict);
  };
}

Shape object(std::vector<Field> fields, Judges against_unknown) {
  return [fields = std::move(fields), against_unknown](const Place& place, Verdict& verdict) {
    if (!place.value.json().is_object()) {
      refuse_type(place, verdict, "a mapping");
      return;
    }
    Strings known;
    for (const Field& field : fields) {
      known.emplace_back(field.name);
      const Place value = place[field.name];
      const bool is_blank = value.value.json() == "" && (field.required_by & kGo) != 0;
      if (is_blank || (field.required_by != 0 && !value.exists())) {
        verdict.refuse(field.required_by | only_if(place.has(field.name), kTypeScript), value,
                       "missing-field", "is required");
      } else if (place.has(field.name)) {
        field.shape(value, verdict);
      }
    }
    for (const Place& member : place.members()) {
      if (std::ranges::count(known, member.key()) == 0)
        refuse_unknown(member, known, against_unknown, verdict);
    }
  };
}

Shape or_null(Shape shape) {
  return with([](const Place&, Verdict&) {}, std::move(shape));
}

Shape never_null(Shape shape) {
  return [shape = std::move(shape)](const Place& place, Verdict& verdict) {
    if (!place.exists()) {
      verdict.refuse(kParsers, place, "missing-field", "is empty");
      return;
    }
    shape(place, verdict);
  };
}

Shape with(Shape shape, Shape further) {
  return [shape = std::move(shape), further = std::move(further)](const Place& place, Verdict& verdict) {
    shape(place, verdict);
    if (place.exists()) further(place, verdict);
  };
}

}  // namespace helio::akash::shape
