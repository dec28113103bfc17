#include "ballast/http/retry_after.hpp"

#include <ctime>
#include <iomanip>
#include <locale>
#include <sstream>

#include "http/text.hpp"

namespace ballast::http {
namespace {

namespace chrono = std::chrono;

/// A two-digit year is the latest that is at most 50 years ahead.
int full_year(int last_digits, chrono::sys_seconds now) noexcept {
  const int latest = static_cast<int>(chrono::year_month_day{chrono::floor<chrono::days>(now)}.year()) + 50;
  return latest - (latest - last_digits) % 100;
}

std::optional<chrono::sys_seconds> http_date(std::string_view text, chrono::sys_seconds now) {
  const std::size_t comma = text.find(',');
  const bool short_year = comma != std::string_view::npos && comma > 3;
  const char* format = comma == 3 ? "%a, %d %b %Y %H:%M:%S GMT" : "%a %b %e %H:%M:%S %Y";
  if (short_year) format = "%A, %d-%b-%y %H:%M:%S GMT";

  // get_time accepts a text that ends before its format does, so both get a last character.
  std::istringstream stream{std::string{text} + ';'};
  stream.imbue(std::locale::classic());
  std::tm parts{};
  stream >> std::get_time(&parts, format);
  if (stream.get() != ';' || stream.peek() != EOF) return std::nullopt;

  const int year = short_year ? full_year(parts.tm_year % 100, now) : parts.tm_year + 1900;
  const chrono::year_month_day day = chrono::year{year} / (parts.tm_mon + 1) / parts.tm_mday;
  if (!day.ok()) return std::nullopt;
  return chrono::sys_days{day} + chrono::hours{parts.tm_hour} + chrono::minutes{parts.tm_min} +
         chrono::seconds{parts.tm_sec};
}

}  // namespace

std::optional<Duration> retry_after(const Headers& reply_headers, chrono::system_clock::time_point now) {
  const std::optional<std::string_view> text = reply_headers.find("Retry-After");
  if (!text) return std::nullopt;
  if (const std::optional<std::int64_t> seconds = whole_number(*text)) return chrono::seconds{*seconds};

  const chrono::sys_seconds ours = chrono::floor<chrono::seconds>(now);
  const std::optional<chrono::sys_seconds> until = http_date(*text, ours);
  const chrono::sys_seconds from = http_date(reply_headers.find("Date").value_or(""), ours).value_or(ours);
  // A stale date must not have every client retry at once.
  if (!until || *until <= from) return std::nullopt;
  return *until - from;
}

}  // namespace ballast::http
