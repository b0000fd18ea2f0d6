// What --time gives a target, by how far it is behind.
#include "harness/campaign/scheduler.h"
#include "tests/support/fixture.h"

static Quota quota_of(Backlog backlog, size_t case_count) {
  backlog.step_seconds = 1e-9;
  return scheduler_by_time.quota(backlog, case_count);
}

static void a_target_that_keeps_pace_gets_all_in_order(void **state) {
  (void)state;
  Quota quota = quota_of((Backlog){.tasks = 1, .may_be_passed = true}, 500);
  assert_int_equal(quota.portion, GETS_ALL);
  assert_false(quota.goes_first);
}

static void a_target_that_is_behind_gets_novel_cases_and_large_batches(void **state) {
  (void)state;
  Quota quota = quota_of((Backlog){.tasks = 1000, .may_be_passed = true}, 500);
  assert_int_equal(quota.portion, GETS_ALL);
  assert_true(quota.goes_first);
  assert_int_equal(quota_of((Backlog){.tasks = 20, .may_be_passed = true}, 5).portion, GETS_NOVEL);
  assert_int_equal(quota_of((Backlog){.tasks = 20}, 500).portion, GETS_NOVEL);
  assert_int_equal(
      quota_of((Backlog){.tasks = 20, .is_resting = true, .may_be_passed = true}, 500).portion,
      GETS_NOTHING);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_target_that_keeps_pace_gets_all_in_order),
      cmocka_unit_test(a_target_that_is_behind_gets_novel_cases_and_large_batches),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
