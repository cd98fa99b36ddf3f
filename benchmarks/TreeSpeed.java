import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/**
 * Times J48 for tree_speed.py. Takes a number of warm-up rounds and then ARFF files, and prints
 * for each the nodes, and the CPU seconds of its next fit and of the best of five.
 */
public class TreeSpeed {
    static final int REPEATS = 5;
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    public static void main(String[] args) throws Exception {
        List<Instances> tables = new ArrayList<>();
        for (String file : Arrays.copyOfRange(args, 1, args.length)) {
            Instances table = new Instances(Files.newBufferedReader(Path.of(file)));
            table.setClassIndex(table.numAttributes() - 1);
            tables.add(table);
        }
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            for (Instances table : tables) fit(table);
        }
        for (Instances table : tables) {
            double[] seconds = new double[REPEATS];
            for (int repeat = 0; repeat < REPEATS; repeat++) {
                long start = CLOCK.getCurrentThreadCpuTime();
                fit(table);
                seconds[repeat] = (CLOCK.getCurrentThreadCpuTime() - start) / 1e9;
            }
            double best = Arrays.stream(seconds).min().getAsDouble();
            System.out.println((int) fit(table).measureTreeSize() + " " + seconds[0] + " " + best);
        }
    }

    static J48 fit(Instances table) throws Exception {
        J48 tree = new J48();
        tree.setOptions(new String[] {"-U", "-O", "-J", "-M", "1"});
        tree.buildClassifier(table);
        return tree;
    }
}
