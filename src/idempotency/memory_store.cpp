#include "ballast/idempotency/memory_store.hpp"

#include <map>

#include "idempotency/key_locks.hpp"

namespace ballast::idempotency {
namespace {

class Memory final : public Backend {
 public:
  Memory(const Options& given, const MemoryLimits& limits, const Clock& given_clock)
      : Backend{given, given_clock}, limits_{limits} {}

  std::unique_ptr<Session> open(const Id& id, const Patience& /*patience*/) override {
    auto session = std::make_unique<MemorySession>(*this, locks_.try_lock(id));
    const std::lock_guard guard{mutex_};
    session->now = now();
    if (const auto found = entries_.find(id); found != entries_.end()) session->record = found->second.record;
    if (session->locked && session->live() == nullptr) {
      if (is_full()) purge_expired();
      if (is_full()) throw Fault{"the idempotency store has reached max_records or max_bytes", Status::full};
      session->reserve();
    }
    return session;
  }

  std::size_t purge(const Patience& /*patience*/) override {
    const std::lock_guard guard{mutex_};
    return purge_expired();
  }

  [[nodiscard]] bool has_transactions() const noexcept override { return false; }

 private:
  using Expiries = std::multimap<Micros, const Id*>;
  struct Entry {
    Record record;
    Expiries::iterator expiry;
  };
  // Not hashed, since clients choose the keys.
  using Entries = std::map<Id, Entry>;

  class MemorySession final : public Session {
   public:
    MemorySession(Memory& memory, KeyLocks::Lock lock) : memory_{memory}, lock_{std::move(lock)} {
      locked = lock_ != nullptr;
    }
    ~MemorySession() override { memory_.reserved_ -= reservations_; }
    MemorySession(const MemorySession&) = delete;
    MemorySession& operator=(const MemorySession&) = delete;

    /// Room is taken before the handler runs, since its effect cannot be undone.
    void reserve() noexcept { memory_.reserved_ += ++reservations_; }

    void commit(const Record* replacement) override {
      const std::lock_guard guard{memory_.mutex_};
      memory_.erase(*lock_);
      if (replacement != nullptr) memory_.insert(*lock_, *replacement);
      memory_.reserved_ -= std::exchange(reservations_, 0);
    }

   private:
    Memory& memory_;
    KeyLocks::Lock lock_;
    std::size_t reservations_ = 0;
  };

  static std::size_t bytes_of(const Id& id, const Record& record) noexcept {
    return id.scope.size() + id.key.size() + record.fingerprint.size() +
           (record.result ? record.result->size() : 0);
  }

  [[nodiscard]] Micros now() const noexcept {
    return std::chrono::floor<Micros>(clock.now().time_since_epoch());
  }
  [[nodiscard]] bool is_full() const noexcept {
    return entries_.size() + reserved_ >= limits_.max_records || bytes_ >= limits_.max_bytes;
  }

  void insert(const Id& id, const Record& record) {
    auto& [stored_id, entry] = *entries_.emplace(id, Entry{record, {}}).first;
    entry.expiry = expiries_.emplace_hint(expiries_.end(), record.expires, &stored_id);
    bytes_ += bytes_of(id, record);
  }

  void erase(const Id& id) noexcept {
    const auto found = entries_.find(id);
    if (found == entries_.end()) return;
    bytes_ -= bytes_of(id, found->second.record);
    expiries_.erase(found->second.expiry);
    entries_.erase(found);
  }

  std::size_t purge_expired() noexcept {
    std::size_t purged = 0;
    for (const Micros time = now();
         purged < purge_batch && !expiries_.empty() && expiries_.begin()->first <= time; ++purged) {
      erase(*expiries_.begin()->second);
    }
    return purged;
  }

  MemoryLimits limits_;
  KeyLocks locks_;
  std::mutex mutex_;
  Entries entries_;
  Expiries expiries_;
  std::size_t bytes_ = 0;
  std::atomic<std::size_t> reserved_{0};
};

std::shared_ptr<Backend> make_memory(const Options& options, const MemoryLimits& limits, const Clock& clock) {
  detail::Faults faults{"idempotency store", {}};
  check(options, faults);
  faults.at_least("max_records", static_cast<double>(limits.max_records), 1);
  faults.at_least("max_bytes", static_cast<double>(limits.max_bytes), 1);
  faults.raise_if_any();
  return std::make_shared<Memory>(options, limits, clock);
}

}  // namespace

MemoryStore::MemoryStore(const Options& options, const MemoryLimits& limits, const Clock& clock)
    : Store{make_memory(options, limits, clock)} {}

}  // namespace ballast::idempotency
