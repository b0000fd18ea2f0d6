// What --time gives a target, by how far it is behind and by what it is owed.
#include "harness/campaign/scheduler.h"
#include "tests/support/fixture.h"

static Quota quota_of(Backlog backlog) {
  backlog.step_seconds = 1e-9;
  backlog.is_concerned = true;
  return scheduler_by_time.quota(backlog);
}

static void a_target_that_keeps_pace_gets_all_in_order(void **state) {
  (void)state;
  Quota quota = quota_of((Backlog){.tasks = 1, .may_be_passed = true});
  assert_int_equal(quota.portion, GETS_ALL);
  assert_false(quota.goes_first || quota.lingers);
  quota = quota_of((Backlog){.tasks = 1, .owed = 1});
  assert_true(quota.lingers && !quota.goes_first);
}

static void a_target_that_is_behind_gets_novel_cases(void **state) {
  (void)state;
  assert_int_equal(quota_of((Backlog){.tasks = 20, .may_be_passed = true}).portion, GETS_NOVEL);
  assert_int_equal(quota_of((Backlog){.tasks = 20, .owed = 1}).portion, GETS_NEW_CODE);
  assert_int_equal(quota_of((Backlog){.tasks = 1000}).portion, GETS_NOTHING);
}

static void the_search_lingers_for_a_target_that_is_owed_time(void **state) {
  (void)state;
  Backlog backlog = {.tasks = 1000, .is_concerned = true, .may_be_passed = true, .owed = 1};
  Quota quota = quota_of(backlog);
  assert_int_equal(quota.portion, GETS_ALL);
  assert_true(quota.goes_first && quota.lingers);
  assert_true(scheduler_by_time.may_post(&backlog, 1));

  backlog = (Backlog){.tasks = 1000, .tasks_ahead = 2, .owed = 1, .is_lingered_for = true};
  assert_true(quota_of(backlog).lingers);
  backlog.tasks_ahead = 100;
  assert_false(quota_of(backlog).lingers);
}

static void it_does_not_linger_on_a_failure_or_for_a_target_that_rests(void **state) {
  (void)state;
  assert_false(quota_of((Backlog){.has_failed = true, .owed = 1}).lingers);
  assert_int_equal(quota_of((Backlog){.is_resting = true, .owed = 1}).portion, GETS_NOTHING);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_target_that_keeps_pace_gets_all_in_order),
      cmocka_unit_test(a_target_that_is_behind_gets_novel_cases),
      cmocka_unit_test(the_search_lingers_for_a_target_that_is_owed_time),
      cmocka_unit_test(it_does_not_linger_on_a_failure_or_for_a_target_that_rests),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
