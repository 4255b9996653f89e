package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.SecretThreshold;
import io.blindsum.privatequery.internal.table.RowGroup;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.math.BigInteger;
import java.util.List;

/**
 * Both sides of the protocol for one shape on one table. It is a pure function of the two, so the
 * analyst and the provider each make their own. Immutable.
 */
public interface QueryPlan {
  /** The limit for the ciphertexts of a request. */
  int MOST_QUESTIONS = 64;

  /** The limit for the ciphertexts of a response. */
  int MOST_ANSWERS = 512;

  Route route();

  BfvParameters parameters();

  /** The level at which the analyst encrypts and the provider computes. */
  int level();

  /** The number of ciphertexts in a request. */
  int questionCount();

  /** An estimate in milliseconds of one core, for comparing plans. */
  double cost();

  /**
   * What {@link #answer} takes on so many threads.
   *
   * @param prepared whether to leave out the work that a provider keeps for later queries
   */
  QueryWorkload workload(int threads, boolean prepared);

  /** Whether the store holds such work for this plan. */
  boolean isPrepared(TableData table, BoundedStore<Object, Object> prepared);

  /** The noise budget in bits that every answer is expected to keep at least. */
  double expectedBudget();

  /** Says in a line what will be done. */
  String describe();

  /** The analyst's first step: the slots of each ciphertext of the request. */
  List<long[]> questions(List<SecretThreshold> cuts);

  /**
   * The provider's step.
   *
   * @param prepared where work on the public table may be kept for later queries
   * @param meter counts the work that the evaluator does not name to its observer
   */
  Reply answer(
      TableData table,
      List<BfvCiphertext> questions,
      BfvEvaluator evaluator,
      BoundedStore<Object, Object> prepared,
      WorkMeter meter);

  /** The analyst's last step: from the decrypted answers, the sums by group and then by measure. */
  BigInteger[][] sums(
      List<SecretThreshold> cuts, List<RowGroup> groups, SlotDigits digits, List<long[]> answers);
}
