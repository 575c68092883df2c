#pragma once

#include <functional>

#include "akash/sdl/judges.h"

/// Builders for the SDL's schema. The TypeScript parser enforces every type. The Go parser treats null as
/// absent, accepts any scalar as a string, and ignores most unknown keys.
namespace helio::akash::shape {

using Shape = std::function<void(const Place&, Verdict&)>;

struct Field {
  const char* name;
  Shape shape;
  Judges required_by = 0;
};

Shape text(size_t shortest = 0);
Shape one_of(Strings allowed, Judges judges);
Shape boolean();
/// An integer from `least` to `most`. Unless Go is in `judges`, it only requires the value to fit 32 bits.
Shape whole(int64_t least, int64_t most, Judges judges = kTypeScript);
Shape list_of(Shape item);
Shape map_of(Shape member);
Shape object(std::vector<Field> fields, Judges against_unknown = kTypeScript);
Shape or_null(Shape shape);
Shape never_null(Shape shape);
/// Checks `shape`, and then also `further` if the value is present and not null.
Shape with(Shape shape, Shape further);

/// Rejects a value that is not of type `wanted`. Go rejects it only if `go_minds` and it is not null.
void refuse_type(const Place& place, Verdict& verdict, std::string_view wanted, bool go_minds = true);

}  // namespace helio::akash::shape
