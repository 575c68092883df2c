#pragma once

#include "cli/verb.h"

namespace helio::cli {

/// All verbs, and the way to one through the words of a command line.
class Menu {
 public:
  struct Entry {
    std::string word;
    std::string summary;
  };

  struct Choice {
    Verb* verb = nullptr;
    std::string family;  ///< Such as "get", if the words got that far.
    Strings rest;        ///< The words that name no verb.
  };

  Menu();

  /// Flags may come before and between the verb's words. Throws UsageError.
  [[nodiscard]] Choice choose(const Strings& words) const;
  /// What may follow a family's word or, if that is empty, come first.
  [[nodiscard]] std::vector<Entry> entries(const std::string& family) const;
  [[nodiscard]] std::string help(const std::string& family) const;

 private:
  /// Returns whether `word` leads on.
  bool step(const std::string& word, Choice& choice) const;
  [[noreturn]] void refuse(const std::string& word, const std::string& family) const;

  Verbs verbs_;
};

/// The end of a help text, with the program named as the user invoked it. Empty if there are no examples.
std::string examples_section(const Strings& examples);

}  // namespace helio::cli
