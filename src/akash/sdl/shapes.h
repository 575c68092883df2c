#pragma once

#include <functional>

#include "akash/sdl/judges.h"

/// The vocabulary of the table of SDL's fields. The TypeScript parser insists on every type. The Go parser
/// takes null for absent and any scalar for text, and skips most keys that it does not know.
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
/// The Go parser checks only that it fits 32 bits, unless it is among `judges`.
Shape whole(int64_t least, int64_t most, Judges judges = kTypeScript);
Shape list_of(Shape item);
Shape map_of(Shape member);
Shape object(std::vector<Field> fields, Judges against_unknown = kTypeScript);
Shape or_null(Shape shape);
Shape never_null(Shape shape);
/// `further` is for values that are there.
Shape with(Shape shape, Shape further);

/// Refuses the value for not being `wanted`; Go only if `go_minds` and it is not null.
void refuse_type(const Place& place, Verdict& verdict, std::string_view wanted, bool go_minds = true);

}  // namespace helio::akash::shape
