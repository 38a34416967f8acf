# Neural net homework
# NOTE python indexes from 0 !!!
import numpy as np

def sigmoid(a):
    denom = 1 + np.exp(-1*a);
    z = 1/denom;
    return z

def sigmoid_backward(grad_z, z):
    slope = z*(1-z);
    grad_a = grad_z*slope;
    return grad_a

def linear(X, W, b):
    XW = X.dot(W);
    out = XW + b;
    return out

def linear_backward(grad_out, X, W):
    Wt = W.transpose();
    Xt = X.transpose();
    grad_X = grad_out.dot(Wt);   # [NxM][MxD]
    grad_W = Xt.dot(grad_out);   # [DxN][NxM]
    grad_b = sum(grad_out);      # sums down columns like matlab
    return grad_X, grad_W, grad_b

def softmax(scores):
    St = scores.transpose();
    top = np.exp(St - np.amax(St, axis=0));
    bottom = sum(top);
    probs = top/bottom;
    return probs.transpose()

def softmax_cross_entropy(scores, y):
    numPts = len(y);
    St = scores.transpose();
    St = St - np.amax(St, axis=0);
    logBottom = np.log(sum(np.exp(St)));
    target = 0.0*scores;
    total = 0;
    for k in range(numPts):
        total = total - St[y[k]][k] + logBottom[k];
        target[k][y[k]] = 1;
    loss = total/numPts;
    err = softmax(scores) - target;
    grad_scores = (1/numPts)*err;
    return loss, grad_scores

def init_params(n_in, n_hidden, n_out, rng):
    range1 = (6/(n_in + n_hidden))**(1/2);
    range2 = (6/(n_hidden + n_out))**(1/2);
    W1 = (rng.random([n_in, n_hidden]) - 0.5)*2*range1;
    W2 = (rng.random([n_hidden, n_out]) - 0.5)*2*range2;
    b1 = np.zeros([n_hidden]);
    b2 = np.zeros([n_out]);
    params = {"W1":W1, "b1":b1, "W2":W2, "b2":b2};
    return params

def forward(params, X):
    W1 = params["W1"]; b1 = params["b1"];
    W2 = params["W2"]; b2 = params["b2"];
    stage1 = linear(X, W1, b1);
    hidden = sigmoid(stage1);
    scores = linear(hidden, W2, b2);
    return scores, hidden

def predict(params, X):
    scores, hidden = forward(params, X);
    probs = softmax(scores);
    labels = np.argmax(probs, axis=1);
    return labels

def backward(params, X, y):
    W1 = params["W1"]; W2 = params["W2"];
    # Step 1 - forward
    scores, hidden = forward(params, X);
    # Step 2 - error
    loss, grad_scores = softmax_cross_entropy(scores, y);
    # Step 3 - go backwards
    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, W2);
    grad_stage1 = sigmoid_backward(grad_hidden, hidden);
    grad_X, grad_W1, grad_b1 = linear_backward(grad_stage1, X, W1);
    grads = {"W1":grad_W1, "b1":grad_b1, "W2":grad_W2, "b2":grad_b2};
    return loss, grads

def sgd_step(params, grads, lr):
    W1new = params["W1"] - lr*grads["W1"];
    W2new = params["W2"] - lr*grads["W2"];
    b1new = params["b1"] - lr*grads["b1"];
    b2new = params["b2"] - lr*grads["b2"];
    return {"W1":W1new, "b1":b1new, "W2":W2new, "b2":b2new}

def train(params, X, y, orders, lr, batch_size):
    losses = np.array([]);
    numBatches = max(1, int(len(y)/batch_size));
    for epoch in range(len(orders)):
        Xsorted = X[orders[epoch]];
        ysorted = y[orders[epoch]];
        for k in range(1, numBatches+1):
            Xk = Xsorted[(k-1)*batch_size : k*batch_size];
            yk = ysorted[(k-1)*batch_size : k*batch_size];
            loss, grads = backward(params, Xk, yk);
            params = sgd_step(params, grads, lr);
        loss, grads = backward(params, X, y);
        losses = np.append(losses, loss);
    return params, losses

def fit_digits(X, y, rng):
    # trial 1: lr 0.1 too slow
    # trial 2: lr 0.5 ok
    lr = 0.5;
    batch_size = 16;
    params = init_params(64, 32, 10, rng);
    orders = rng.permutation(len(y));
    for k in range(39):
        orders = np.vstack([orders, rng.permutation(len(y))]);
    params, losses = train(params, X, y, orders, lr, batch_size);
    print("Final loss = %.4f" % losses[-1]);
    return params
